import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { MemdeskError, messageOf } from '../../../shared/errors.ts';
import { undecodableIn } from '../../../shared/text/decode-text.ts';
import { codeOf } from '../../store/connection/failures.ts';
import { hermesHome } from '../../store/connection/location.ts';
import { conversationsAmong } from './conversations.ts';
import { MEMORY_FILES, parseEntries, readMemoryFile } from './entries.ts';
import { profileOf, rootOf } from './homes.ts';
import { StateDb } from './state-db.ts';

export interface HermesHome {
  profile: string;
  home: string;
  markdown: { dir: string; entries: number } | null;
  sessions: { path: string; sessions: number } | null;
  failures: string[];
}

function sessionsIn(path: string): HermesHome['sessions'] {
  const state = new StateDb(path);
  try {
    const sessions = conversationsAmong(state.sessions(), state).length;
    return sessions > 0 ? { path, sessions } : null;
  } finally {
    state.close();
  }
}

/** What cannot be read is not offered, and says why in `failures`. What is not there is no failure. */
export function ifReadable<Found>(
  path: string,
  failures: string[],
  look: (path: string) => Found | null,
): Found | null {
  try {
    return statSync(path, { throwIfNoEntry: false }) ? look(path) : null;
  } catch (error) {
    const why = messageOf(error);
    if (codeOf(error) !== 'ENOTDIR')
      failures.push(why.includes(path) && error instanceof MemdeskError ? why : `Cannot read ${path} (${why}).`);
    return null;
  }
}

function lookIn(home: string, failures: string[]): HermesHome {
  const dir = join(home, 'memories');
  let needsEncoding = false;
  const textOf = (path: string): string | null => {
    try {
      return readMemoryFile(path);
    } catch (error) {
      const undecodable = undecodableIn(error);
      if (!undecodable) throw error;
      needsEncoding ||= !undecodable.has_nul;
      const choosing = undecodable.has_nul ? '' : ', or choose its encoding in the preview';
      failures.push(`In ${dir}, ${undecodable.cause} Save it as UTF-8${choosing}.`);
      return null;
    }
  };
  const entries = MEMORY_FILES.flatMap((name) =>
    parseEntries(ifReadable(join(dir, name), failures, textOf) ?? ''),
  ).length;
  const sessions = ifReadable(join(home, 'state.db'), failures, sessionsIn);
  return {
    profile: profileOf(home),
    home,
    markdown: entries > 0 || needsEncoding ? { dir, entries } : null,
    sessions,
    failures,
  };
}

/** The default home, then each profile by name. */
export function hermesProfiles(failures: string[] = []): Pick<HermesHome, 'profile' | 'home'>[] {
  const root = rootOf(hermesHome());
  const names = (ifReadable(join(root, 'profiles'), failures, (path) => readdirSync(path)) ?? [])
    .filter((name) => /^[a-z\d][a-z\d_-]*$/.test(name))
    .sort();
  return [root, ...names.map((name) => join(root, 'profiles', name))].map((home) => ({
    profile: profileOf(home),
    home,
  }));
}

/** Each with what there is to import from it. */
export function findHermesHomes(): HermesHome[] {
  const failures: string[] = [];
  return hermesProfiles(failures).map(({ home }, index) => lookIn(home, index === 0 ? failures : []));
}
