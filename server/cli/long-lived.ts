import { readyAccess, type StoreAccess } from '../store/connection/access.ts';
import { storeGone } from '../store/connection/failures.ts';
import { openForReading, openIfWritable, opensAtOnce, storeExists } from '../store/connection/open.ts';
import type { Store } from '../store/store.ts';
import { dropClaimsAhead } from '../store/tables/claims.ts';
import { indexUpkeep, keepUp, type Upkeep } from './background.ts';
import { readWhilePreparing } from './first-open.ts';
import { createOrWarn, openOrCreate, reading } from './stores.ts';

/** Until a replaced store is let go, a program that opens the new one would be given the old one's WAL. */
const LOOK_EVERY_MS = 250;

export interface LongLived extends StoreAccess {
  /** The writing connection, if it is ready and its store is still there. Unlike `current`, it opens nothing. */
  held(): Store | undefined;
  close(): void;
}

/** Unlike an agent, the dashboard never creates a store. Reading one that is not there says what to do. */
function needsPreparing(db: string, mayCreate: boolean): boolean {
  if (storeExists(db)) return !opensAtOnce(db);
  if (!mayCreate) openForReading(db).close();
  return false;
}

function keptUp(store: Store, upkeep: Upkeep): StoreAccess {
  keepUp(store, upkeep);
  return readyAccess(() => store);
}

function reopen(db: string, mayCreate: boolean, upkeep: Upkeep): StoreAccess {
  if (needsPreparing(db, mayCreate)) return readWhilePreparing(db, upkeep);
  if (!storeExists(db)) return keptUp(createOrWarn(db), upkeep);
  const writer = reading(db, openIfWritable);
  return writer ? keptUp(writer, upkeep) : readWhilePreparing(db, upkeep);
}

/**
 * Opens the store of `serve`, `bridge`, `mcp` or `chat`, and runs its `upkeep`. It never waits long.
 * If the store is deleted, replaced or restored, the next request gets whatever is at its path then.
 */
export async function openLongLived(db: string, { mayCreate = true, upkeep = indexUpkeep } = {}): Promise<LongLived> {
  let access = needsPreparing(db, mayCreate) ? readWhilePreparing(db, upkeep) : keptUp(await openOrCreate(db), upkeep);
  let isLost = false;

  function held(): Store | undefined {
    if (isLost || access.preparation()) return undefined;
    const store = access.current();
    if (store.db.inTransaction || !store.isOutdated()) return store;
    isLost = true;
    store.close(storeGone(db));
    return undefined;
  }

  function following(): StoreAccess {
    if (held() || !isLost) return access;
    try {
      access = reopen(db, mayCreate, upkeep);
      isLost = false;
    } catch (error) {
      // Whatever is asked of the closed connection then fails with the reason.
      access.current().close(error);
    }
    return access;
  }

  const timer = setInterval(() => {
    try {
      const store = held();
      if (store) dropClaimsAhead(store);
    } catch {
      // The next request meets the same fault, and has someone to tell.
    }
  }, LOOK_EVERY_MS).unref();

  return {
    current: () => following().current(),
    writer: () => following().writer(),
    preparation: () => following().preparation(),
    held,
    close() {
      clearInterval(timer);
      access.current().close();
    },
  };
}
