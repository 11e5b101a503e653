import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { MemdeskError } from '../../../shared/errors.ts';
import { passageTerms } from '../../recall/search/entries.ts';
import { requireRepo } from '../../review/sharing/names.ts';
import {
  deletePassagesFrom,
  insertPassage,
  marksOfPassage,
  type NewPassage,
  originsIn,
} from '../../store/indexes/passages.ts';
import { forgottenTest } from '../../store/ledger/forgotten.ts';
import type { Store } from '../../store/store.ts';
import { allRepos, beginReading, deleteRepo, endReading, getRepo, type Repo } from '../../store/tables/repos.ts';
import { type Checkout, isFolder, locateCheckout } from './git.ts';
import { commitPassages, commitsUpTo, documentPassages, type Survey } from './sources.ts';

const BATCH = 200;
/** Between two batches, so that a waiting writer gets the lock. */
const PAUSE_MS = 5;

function takenOver({ name }: Repo): MemdeskError {
  return new MemdeskError('conflict', `Another process has begun to read or remove ${name}. Try again shortly.`);
}

function batchesOf<Item>(items: Item[]): Item[][] {
  return Array.from({ length: Math.ceil(items.length / BATCH) }, (_, at) => items.slice(at * BATCH, (at + 1) * BATCH));
}

/** Gives the way to write while this reading is the repository's latest. Two at once would mix their checkouts. */
async function takeOver(store: Store, repo: Repo, ref = true): Promise<(work: () => void) => Promise<void>> {
  const reader = randomUUID();
  await store.writeWhenFree(() => beginReading(store, repo, reader));
  return async (work) => {
    await sleep(PAUSE_MS, null, { ref });
    await store.writeWhenFree(() => {
      if (getRepo(store, repo.id)?.reader !== reader) throw takenOver(repo);
      work();
    });
  };
}

function addPassages(store: Store, repoId: string, passages: NewPassage[]): void {
  const isForgotten = forgottenTest(store);
  for (const passage of passages) {
    if (isForgotten && Object.values(marksOfPassage(passage)).some((mark) => isForgotten(...mark))) continue;
    insertPassage(store, repoId, passage, passageTerms(passage));
  }
}

/**
 * Makes the repository's passages those of this checkout. A file or a commit is written whole, so a reading that was
 * cut short goes on from where it stopped. In the background it does not keep its process alive.
 */
export async function refreshRepo(
  store: Store,
  checkout: Checkout,
  survey: Survey,
  inBackground = false,
): Promise<void> {
  const { id } = checkout;
  const commits = await commitsUpTo(checkout, survey.head);
  const write = await takeOver(store, checkout, !inBackground);
  const stored = new Set(originsIn(store, id));
  const wanted = new Set([...commits, ...[...survey.documents, ...survey.undecoded].map(({ origin }) => origin)]);

  for (const gone of batchesOf([...stored].filter((origin) => !wanted.has(origin))))
    await write(() => deletePassagesFrom(store, id, gone));
  for (const document of survey.documents.filter(
    ({ origin, hasNamedEncoding }) => hasNamedEncoding || !stored.has(origin),
  )) {
    const passages = documentPassages(document);
    await write(() => {
      if (stored.has(document.origin)) deletePassagesFrom(store, id, [document.origin]);
      addPassages(store, id, passages);
    });
  }
  for (const batch of batchesOf(commits.filter((commit) => !stored.has(commit)))) {
    const passages = await commitPassages(checkout, batch);
    await write(() => addPassages(store, id, passages));
  }
  await write(() => endReading(store, id, survey.version));
}

/** Its notes stay, and are read again if it comes back. */
export async function removeRepo(store: Store, repo: Repo): Promise<void> {
  const write = await takeOver(store, repo);
  for (const gone of batchesOf(originsIn(store, repo.id))) await write(() => deletePassagesFrom(store, repo.id, gone));
  await write(() => deleteRepo(store, repo.id));
}

/** An imported repository, by its name, its id or a folder in it. */
export function importedRepo(store: Store, named: string): Repo {
  const isKnown = allRepos(store).some(({ id, name }) => named === id || named === name);
  if (isKnown || !isFolder(named)) return requireRepo(store, named);
  const { id, root } = locateCheckout(named);
  if (getRepo(store, id)) return requireRepo(store, id);
  throw new MemdeskError('not_found', `${root} has not been imported. "memdesk import repo" imports it.`);
}
