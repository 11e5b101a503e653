import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { decodeText } from '../../../shared/text/decode-text.ts';
import { parseStored } from '../../../shared/text/parse-stored.ts';

export function expandPath(path: string): string {
  return resolve(path.replace(/^~(?=$|[\\/])/, () => homedir()));
}

const MOST_LINKS = 40;

/** The file that a link leads to, even one that is gone. Any other path is left as it was written. */
export function realFile(path: string): string {
  let file = path;
  try {
    for (let links = 0; links < MOST_LINKS && lstatSync(file).isSymbolicLink(); links += 1)
      file = resolve(realpathSync(dirname(file)), readlinkSync(file));
  } catch {
    // Nothing is there, so this is as far as it leads.
  }
  return file;
}

/** The names beside which a store's copies may lie. New ones go beside the file, but some were made beside a link. */
export function namesOf(storePath: string): string[] {
  const file = realFile(storePath);
  if (file === storePath) return [file];
  return [file, join(realpathSync(dirname(storePath)), basename(storePath))];
}

export function filesBeside(path: string): string[] {
  const folder = dirname(path);
  return (existsSync(folder) ? readdirSync(folder) : []).sort().map((name) => join(folder, name));
}

export function hermesHome(): string {
  const { HERMES_HOME, LOCALAPPDATA } = process.env;
  if (HERMES_HOME) return expandPath(HERMES_HOME);
  return process.platform === 'win32' && LOCALAPPDATA ? join(LOCALAPPDATA, 'hermes') : join(homedir(), '.hermes');
}

/** A home's `memdesk.json`, unless it is missing or is not JSON. The plugin reads it too, and only as Unicode. */
export function configIn(home: string): unknown {
  const file = join(home, 'memdesk.json');
  return existsSync(file) ? parseStored(decodeText(readFileSync(file), { file, option: null }).trim()) : undefined;
}

/** The store that `hermes memory setup` saved in a home's `memdesk.json`, if any. */
export function configuredStore(home: string): string | undefined {
  const config = configIn(home);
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
