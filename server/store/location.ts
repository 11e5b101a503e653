import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

export function expandPath(path: string): string {
  return resolve(path.replace(/^~(?=$|[\\/])/, () => homedir()));
}

export function hermesHome(): string {
  const { HERMES_HOME, LOCALAPPDATA } = process.env;
  if (HERMES_HOME) return expandPath(HERMES_HOME);
  return process.platform === 'win32' && LOCALAPPDATA ? join(LOCALAPPDATA, 'hermes') : join(homedir(), '.hermes');
}

/** The store that the user means: the one they named, else the one their Hermes agent writes. */
export function storePath(named?: string): string {
  const path = named || process.env.MEMDESK_DB;
  return path ? expandPath(path) : join(hermesHome(), 'memory', 'local_memory.sqlite');
}
