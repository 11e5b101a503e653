import { MemdeskError, messageOf } from '../../../shared/errors.ts';
import type {
  ForgetItem,
  ForgetPreview,
  ForgetReceipt,
  ForgetRequest,
  ForgetTarget,
} from '../../../shared/schemas/forget.ts';
import { textKey } from '../../models/vectors.ts';
import { indexNextBatch } from '../../recall/search/indexer.ts';
import { namingStore } from '../../store/connection/advice.ts';
import { inSlices, type Steps } from '../../store/connection/slices.ts';
import { countUnindexedFacts, countUnindexedMessages } from '../../store/indexes/term-index.ts';
import { planVectorDeletion } from '../../store/indexes/vectors.ts';
import { sweepCheckResults } from '../../store/ledger/check-results.ts';
import { copiesOf, deleteCopies } from '../../store/safekeeping/copies.ts';
import { noteScrubDue, scrub } from '../../store/safekeeping/scrub.ts';
import { claimSnapshots } from '../../store/safekeeping/snapshot.ts';
import type { Store } from '../../store/store.ts';
import { closeSessionsOf } from '../../store/tables/sessions.ts';
import type { Actor } from '../draft.ts';
import { record } from '../record.ts';
import { makeCuts, planCitations } from './cut.ts';
import type { Cut, Match } from './memory.ts';
import { type Choices, copyWarnings, recordsFor, type Survey, survey } from './survey.ts';

/** A store of ordinary size is indexed again at once, and a large one in the background. */
const MOST_ROWS_INDEXED = 20_000;
const MOST_BATCHES = 60;

const UNTOUCHED = [
  "Hermes' own transcripts and memory files (state.db, sessions/, memories/), and its backup archives",
  'Whatever it was imported from, and exports or backups that were saved elsewhere',
  'Conversations that are open now, and whatever has been sent to a model provider',
];

type Outcome = Pick<ForgetReceipt, 'history_id' | 'erased'>;

/** It only reads. */
export function previewForget(
  store: Store,
  named: ForgetTarget,
  choices: Choices = { keep: [], also: [] },
): ForgetPreview {
  return store.read(() => survey(store, { ...named, ...choices }).preview);
}

/** A session is one item, and its messages and summaries are counted as what they are. */
function kindOf({ kind }: Match, { table }: Cut): ForgetItem['kind'] {
  if (kind !== 'session' || table === 'sessions') return kind;
  return table === 'messages' ? 'message' : 'summary';
}

/** What was named goes last. If a long forget is cut short, the same request then finds all that is left. */
function* erase(
  store: Store,
  { erasure, going, records }: Survey,
  citations: Steps,
  actor: Actor,
  outcome: Outcome,
): Steps {
  const { target } = erasure;
  const count = (kind: ForgetItem['kind'], rows: number): void => {
    if (rows > 0) outcome.erased[kind] = (outcome.erased[kind] ?? 0) + rows;
  };
  claimSnapshots(store);
  noteScrubDue(store);
  yield* citations;
  const [first, last]: [Cut[], Cut[]] = [[], []];
  for (const match of going) {
    const isNamed = match.reason === 'target' || match.kind === 'session';
    for (const cut of match.cuts) {
      (isNamed && cut.table !== 'summaries' ? last : first).push(cut);
      count(kindOf(match, cut), 1);
    }
  }
  yield* makeCuts(store, target, first);
  for (const held of records) {
    yield* held.erase();
    count(held.kind, held.count);
  }
  if (target.peerId !== undefined) closeSessionsOf(store, target.peerId);
  count('message', yield* makeCuts(store, target, last));
  noteScrubDue(store);
  outcome.history_id = record(store, { kind: 'forget', title: `Forgot a ${target.kind}`, ...actor }).historyId;
}

/** Others wrote on while the store was read and cut. A turn may have logged a copy of what went, or cited it. */
function planLateCopies(store: Store, { erasure }: Survey, { keep }: Choices): Steps {
  const kept = new Set(keep);
  const copies = recordsFor(store, erasure).filter(({ key, reason }) => reason === 'copy' && !kept.has(key));
  const citations = planCitations(store, erasure.cuts);
  return (function* () {
    for (const copy of copies) yield* copy.erase();
    yield* citations;
  })();
}

function* indexAgain(store: Store): Steps {
  if (countUnindexedFacts(store) + countUnindexedMessages(store) > MOST_ROWS_INDEXED) return;
  for (let batch = 0; batch < MOST_BATCHES && indexNextBatch(store); batch += 1) yield;
}

/** Clears the check results, the vectors, the indexes and the files of all that has been erased. It is safe to run again. */
export async function finishForgetting(store: Store): Promise<void> {
  await store.writeWhenFree(() => sweepCheckResults(store));
  await inSlices(
    store,
    store.read(() => planVectorDeletion(store, textKey)),
  );
  await scrub(store);
  await inSlices(store, indexAgain(store));
}

/** Reads without the write lock, and then takes it only for moments, so that no other writer has to give up. */
export async function forget(store: Store, request: ForgetRequest, actor: Actor): Promise<ForgetReceipt> {
  const { found, citations } = store.read(() => {
    const surveyed = survey(store, request);
    return { found: surveyed, citations: planCitations(store, surveyed.erasure.cuts) };
  });
  const outcome: Outcome = { history_id: '', erased: {} };
  await inSlices(
    store,
    erase(store, found, citations, actor, outcome),
    (cause) =>
      new MemdeskError(
        'unavailable',
        `Only a part of it was erased. ${messageOf(cause)} Then forget it again, to erase the rest.`,
      ),
  );

  const failures: string[] = [];
  try {
    await inSlices(
      store,
      store.read(() => planLateCopies(store, found, request)),
    );
    await finishForgetting(store);
  } catch (error) {
    failures.push(
      `It is erased, but its bytes may still be in the file. ${messageOf(error)} Run "memdesk doctor --fix" to finish.`,
    );
  }
  const deleted_backups = request.delete_backups ? deleteCopies(store.path, copiesOf(store.path)) : [];
  return {
    ...outcome,
    kept: found.preview.items.filter(({ optional, ticked }) => optional && !ticked).length,
    complete: failures.length === 0,
    warnings: [...failures.map((failure) => namingStore(failure, store.path)), ...copyWarnings(store)],
    backups: copiesOf(store.path),
    deleted_backups,
    untouched: UNTOUCHED,
  };
}
