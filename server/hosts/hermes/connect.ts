import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Launch } from '../../../shared/schemas/connections.ts';
import { profileOf } from '../../importers/hermes/homes.ts';
import { managedFolder, memorySettings } from '../../importers/hermes/settings.ts';
import { configuredStore, defaultStore } from '../../store/connection/location.ts';
import { storeExists } from '../../store/connection/open.ts';
import { readSettings, SERVER_NAME } from '../coding/connect/settings-file.ts';
import { type FileEdit, installWarnings, type Plan } from '../plan.ts';
import {
  installAndRenewSkill,
  isInstalled,
  isUpToDate,
  pluginFolder,
  removePlugin,
  requireOwnFolder,
} from './install.ts';
import { readProfile, withStoreChoice } from './install-profile.ts';
import { foreignHome } from './plugin-health.ts';
import { withProvider } from './provider-setting.ts';

/** The home alone is no sign of Hermes, since the default store lies in it. */
export function isUsed(home: string): boolean {
  return ['config.yaml', '.env', 'state.db', 'memories'].some((name) => existsSync(join(home, name)));
}

function providerOf(home: string): string {
  const { provider } = memorySettings(home);
  return typeof provider === 'string' ? provider : '';
}

function editOf(path: string, edit: (before: string) => string): FileEdit[] {
  const before = readSettings(path);
  const after = edit(before);
  return before === after ? [] : [{ path, before, after }];
}

function settingProvider(home: string, provider: string): FileEdit[] {
  const path = join(home, 'config.yaml');
  return editOf(path, (before) => withProvider(path, before, provider));
}

function providerWarnings(home: string): string[] {
  const provider = providerOf(home);
  if (provider === SERVER_NAME) return [];
  if (existsSync(join(home, '.managed')) || providerOf(managedFolder()))
    return [
      `Hermes' settings are managed on this machine. Set memory.provider to ${SERVER_NAME} where they come from.`,
    ];
  return provider ? [`Hermes has one memory provider at a time, so it stops using ${provider}.`] : [];
}

/** What `install-shim` and `hermes config set memory.provider` do together, or undo. */
export function planHermes(home: string, launch: Launch, isRemoval: boolean): Plan {
  requireOwnFolder(home);
  const profile = { ...readProfile(home), db: launch.db ?? defaultStore(home) };
  const path = pluginFolder(home);
  const isOn = providerOf(home) === SERVER_NAME;
  const about = { host: 'hermes', wasConnected: isOn, agent: profile.agent ?? profileOf(home) } as const;
  if (isRemoval) {
    return {
      ...about,
      edits: isOn ? settingProvider(home, '') : [],
      plugin: isInstalled(home) ? { path, write: () => removePlugin(home) } : undefined,
      warnings: [],
      nextStep: 'Restart Hermes, and its gateway if that runs. Its memory stays in the store.',
    };
  }
  // Hermes may be started without this process's MEMDESK_DB.
  const earlier = configuredStore(home) ?? defaultStore(home);
  const naming = earlier === profile.db ? [] : editOf(join(home, 'memdesk.json'), () => withStoreChoice(profile));
  // A plugin that was installed in a container has that container's paths.
  const isCurrent = isUpToDate(profile) || foreignHome(home) !== undefined;
  return {
    ...about,
    edits: [...naming, ...settingProvider(home, SERVER_NAME)],
    plugin: isCurrent ? undefined : { path, write: () => installAndRenewSkill(profile) },
    warnings: [...providerWarnings(home), ...installWarnings(launch, storeExists(earlier) ? earlier : undefined)],
    nextStep: 'Restart Hermes, and its gateway if that runs.',
  };
}
