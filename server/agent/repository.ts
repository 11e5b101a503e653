import { setTimeout as sleep } from 'node:timers/promises';
import { MemdeskError, messageOf } from '../../shared/errors.ts';
import { type Checkout, locateCheckout } from '../importers/repo/git.ts';
import { refreshRepo } from '../importers/repo/refresh.ts';
import { type Survey, surveyOf } from '../importers/repo/sources.ts';
import type { StoreAccess } from '../store/connection/access.ts';
import { originsIn } from '../store/indexes/passages.ts';
import type { Store } from '../store/store.ts';
import { getRepo } from '../store/tables/repos.ts';

const LOOK_EVERY_MS = 10_000;
const FIRST_READING_MS = 2_000;

/** By the folder that a host names. `null` while it is not a repository. */
const checkouts = new Map<string, Checkout | null>();

function locate(folder: string): Checkout {
  const checkout = locateCheckout(folder);
  checkouts.set(folder, checkout);
  return checkout;
}

/** It is asked on every turn, and runs git only the first time. */
export function repoIdAt(folder: string): string | undefined {
  if (!checkouts.has(folder)) {
    try {
      locate(folder);
    } catch {
      // The chat goes on without it, and `repoWatcher` says why.
      checkouts.set(folder, null);
    }
  }
  return checkouts.get(folder)?.id;
}

interface Watch {
  lookAgainAt: number;
  version?: string;
  problem?: string;
}

function isOpen(access: StoreAccess): boolean {
  try {
    return access.current().db.open;
  } catch {
    // The store is gone, which the request itself reports.
    return false;
  }
}

function warnOfSkipped(
  store: Store,
  { id, root }: Checkout,
  { undecoded }: Survey,
  warn: (warning: string) => void,
): void {
  const stored = new Set(undecoded.length > 0 ? originsIn(store, id) : []);
  for (const { cause } of undecoded.filter(({ origin }) => !stored.has(origin)))
    warn(`A file in ${root} was skipped. ${cause} Save it as UTF-8, or run "memdesk import repo" with --encoding.`);
}

/** Call it on every request. Now and then it looks for a change, and the promise, which never fails, need not be awaited. */
export type RepoWatcher = (access: StoreAccess, folder: string | undefined) => Promise<void>;

export function repoWatcher(onError: (error: unknown) => void, now = (): number => performance.now()): RepoWatcher {
  const watches = new Map<string, Watch>();

  async function look(access: StoreAccess, folder: string, watch: Watch): Promise<void> {
    const store = await access.writer();
    const checkout = checkouts.get(folder) ?? locate(folder);
    const survey = await surveyOf(checkout);
    const stored = getRepo(store, checkout.id)?.version;
    // Another worktree may have been read since. Only a change here is a reason to replace that, or they would take turns for ever.
    const isCurrent = stored === survey.version || (stored && watch.version === survey.version);
    if (!isCurrent) await refreshRepo(store, checkout, survey, true);
    if (watch.version !== survey.version) warnOfSkipped(store, checkout, survey, onError);
    watch.version = survey.version;
  }

  return async (access, folder) => {
    if (folder === undefined) return;
    const watch = watches.get(folder) ?? { lookAgainAt: 0 };
    if (now() < watch.lookAgainAt) return;
    watches.set(folder, watch);
    watch.lookAgainAt = Number.POSITIVE_INFINITY;
    try {
      await look(access, folder, watch);
    } catch (error) {
      const isOvertaken = (error instanceof MemdeskError && error.code === 'conflict') || !isOpen(access);
      if (!isOvertaken && watch.problem !== messageOf(error)) onError(error);
      watch.problem = messageOf(error);
    }
    watch.lookAgainAt = now() + LOOK_EVERY_MS;
  };
}

/** Waits for a watcher as long as an ordinary repository takes to read. A long history goes on being read behind it. */
export async function firstReading(looking: Promise<void>): Promise<void> {
  const waiting = new AbortController();
  await Promise.race([looking, sleep(FIRST_READING_MS, null, { signal: waiting.signal })]).finally(() =>
    waiting.abort(),
  );
}
