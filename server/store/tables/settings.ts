import { SETTING_NAMES, type SettingName, type Settings, settingsSchema } from '../../../shared/schemas/settings.ts';
import { parseStored } from '../../../shared/text/parse-stored.ts';
import { getRow } from '../rows.ts';
import type { Store } from '../store.ts';

const DEFAULTS = settingsSchema.parse({});

/** An earlier release left the default share as it was when the team that it names was deleted. */
function namesDeletedTeam(store: Store, share: string): boolean {
  return /^(?:team|project):/.test(share) && !getRow(store, 'desk_teams', [share]);
}

/** A setting that is unset, or whose stored value is not valid, has its default. */
export function getSetting<Name extends SettingName>(store: Store, name: Name): Settings[Name] {
  const [json] = store.column<string>('SELECT value_json FROM desk_settings WHERE key = ?', name);
  const stored = json === undefined ? undefined : settingsSchema.shape[name].safeParse(parseStored(json)).data;
  if (name === 'share_default' && namesDeletedTeam(store, String(stored))) return DEFAULTS[name];
  return (stored ?? DEFAULTS[name]) as Settings[Name];
}

export function setSetting<Name extends SettingName>(store: Store, name: Name, value: Settings[Name]): void {
  store.write(() =>
    store.run(
      'INSERT INTO desk_settings VALUES (?, ?) ON CONFLICT (key) DO UPDATE SET value_json = excluded.value_json',
      name,
      JSON.stringify(value),
    ),
  );
}

export function allSettings(store: Store): Settings {
  return settingsSchema.parse(Object.fromEntries(SETTING_NAMES.map((name) => [name, getSetting(store, name)])));
}
