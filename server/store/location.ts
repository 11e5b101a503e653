import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseStored } from './query.ts';

export function expandPath(path: string): string {
  return resolve(path.replace(/^~(?=$|[\\/])/, () => homedir()));
}

export function hermesHome(): string {
  const { HERMES_HOME, LOCALAPPDATA } = process.env;
  if (HERMES_HOME) return expandPath(HERMES_HOME);
  return process.platform === 'win32' && LOCALAPPDATA ? join(LOCALAPPDATA, 'hermes') : join(homedir(), '.hermes');
}

/** The store that `hermes memory setup` saved in a home's `memdesk.json`, if any. */
export function configuredStore(home: string): string | undefined {
  const file = join(home, 'memdesk.json');
  const config = existsSync(file) ? parseStored(readFileSync(file, 'utf8').trim()) : undefined;
  const db: unknown = typeof config === 'object' && config !== null ? Reflect.get(config, 'db') : undefined;
  if (typeof db !== 'string' || db === '') return undefined;
  return db.startsWith('~') ? expandPath(db) : resolve(home, db);
}

export function defaultStore(home: string): string {
  return join(home, 'memory', 'local_memory.sqlite');
}

/** The store that the user means: the one they named, else the one their Hermes agent writes. */
export function storePath(named?: string): string {
  const home = hermesHome();
  return expandPath(named || process.env.MEMDESK_DB || configuredStore(home) || defaultStore(home));
}
