import type { z } from 'zod';
import { SETTING_NAMES, type SettingName, type Settings, settingsSchema } from '../../shared/schemas/settings.ts';
import { quoted } from '../../shared/text/text.ts';
import type { Store } from '../store/store.ts';
import { setSetting } from '../store/tables/settings.ts';
import { resolveShare } from './sharing/names.ts';
import { checked, invalid } from './validation.ts';

export function settingNamed(name: string): SettingName {
  const known = SETTING_NAMES.find((candidate) => candidate === name);
  if (!known) throw invalid(`There is no setting ${quoted(name)}`, [`the settings are ${SETTING_NAMES.join(', ')}`]);
  return known;
}

export function checkedSetting(key: string, value: unknown): [SettingName, Settings[SettingName]] {
  const name = settingNamed(key);
  const schema: z.ZodType<Settings[SettingName]> = settingsSchema.shape[name];
  return [name, checked(schema, name, value)];
}

/** Saves all of the values or none. */
export function changeSettings(store: Store, values: Record<string, unknown>): void {
  store.write(() => {
    for (const [name, value] of Object.entries(values).map((entry) => checkedSetting(...entry))) {
      const namesOne = name === 'share_default' && String(value).includes(':');
      setSetting(store, name, namesOne ? (resolveShare(store, String(value), { agentId: '' }) ?? value) : value);
    }
  });
}
