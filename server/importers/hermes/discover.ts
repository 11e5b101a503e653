import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { hermesHome } from '../../store/location.ts';
import { conversationsAmong } from './conversations.ts';
import { MEMORY_FILES, parseEntries, readMemoryFile } from './entries.ts';
import { profileOf, rootOf } from './homes.ts';
import { StateDb } from './state-db.ts';

export interface HermesHome {
  profile: string;
  home: string;
  markdown: { dir: string; entries: number } | null;
  sessions: { path: string; sessions: number } | null;
}

/** What cannot be read is not offered. Importing it by name says why. */
function ifReadable<Found>(look: () => Found | null): Found | null {
  try {
    return look();
  } catch {
    return null;
  }
}

function markdownIn(dir: string): HermesHome['markdown'] {
  const entries = MEMORY_FILES.flatMap((name) => parseEntries(readMemoryFile(join(dir, name)) ?? '')).length;
  return entries > 0 ? { dir, entries } : null;
}

function sessionsIn(path: string): HermesHome['sessions'] {
  const state = new StateDb(path);
  try {
    const sessions = conversationsAmong(state.sessions()).length;
    return sessions > 0 ? { path, sessions } : null;
  } finally {
    state.close();
  }
}

/** The default home, then each profile by name, with what there is to import from it. */
export function findHermesHomes(): HermesHome[] {
  const root = rootOf(hermesHome());
  const profiles = (ifReadable(() => readdirSync(join(root, 'profiles'))) ?? [])
    .filter((name) => /^[a-z\d][a-z\d_-]*$/.test(name))
    .sort();
  return [root, ...profiles.map((name) => join(root, 'profiles', name))].map((home) => ({
    profile: profileOf(home),
    home,
    markdown: ifReadable(() => markdownIn(join(home, 'memories'))),
    sessions: ifReadable(() => sessionsIn(join(home, 'state.db'))),
  }));
}
