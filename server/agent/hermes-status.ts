import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { HermesStatus } from '../../shared/schemas/status.ts';
import { needsApproval } from '../importers/hermes/settings.ts';
import { platformsWithoutSender } from '../review/identity/platforms.ts';
import { defaultStore } from '../store/connection/location.ts';
import type { Store } from '../store/store.ts';
import { hermesHomes } from '../store/tables/memos.ts';

/** A Hermes in a container knows its home by another path, so the one that the store lies in counts too. */
function homesOf(store: Store): string[] {
  const around = dirname(dirname(resolve(store.path)));
  const homes = [...hermesHomes(store), ...(defaultStore(around) === resolve(store.path) ? [around] : [])];
  return [...new Set(homes.filter((home) => existsSync(home)).map((home) => realpathSync(home)))];
}

/** They are only counted. Hermes decides them, and an approved one comes through the mirror. */
function countPending(home: string): number {
  try {
    return readdirSync(join(home, 'pending', 'memory')).filter((name) => name.endsWith('.json')).length;
  } catch {
    // Hermes makes the folder with the first one, and under another user it may be closed to us.
    return 0;
  }
}

/** What a person would not otherwise learn about the Hermes profiles that use this store. */
export function hermesStatus(store: Store): HermesStatus {
  const homes = homesOf(store);
  return {
    platforms: platformsWithoutSender(store),
    write_approval: homes.some(needsApproval),
    pending_writes: homes.reduce((sum, home) => sum + countPending(home), 0),
  };
}
