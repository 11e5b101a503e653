import { plural } from '../../shared/text/text.ts';
import { runToTheEnd } from '../jobs/job.ts';
import { EVIDENCE_MARKS, factEntry } from '../recall/search/entries.ts';
import { INDEXING } from '../recall/search/indexer.ts';
import { rebuildRawIndex, resetIndex } from '../store/indexes/index-upkeep.ts';
import { hasCurrentAnalysis } from '../store/indexes/term-index.ts';
import {
  countEntriesWithoutFact,
  countMessagesSkipped,
  indexedFacts,
  isIndexAheadOfMessages,
  type RawIndex,
  rawIndexFault,
} from '../store/safekeeping/health.ts';
import type { Store } from '../store/store.ts';
import { type Problem, type Repair, RUN_FIX } from './problem.ts';

const RAW_INDEXES: RawIndex[] = ['facts_fts', 'messages_fts'];
const REBUILD = `${RUN_FIX} to rebuild the index.`;

/** `malformed` is what SQLite's integrity check said about any search index. */
export function checkRawIndexes(store: Store, malformed: string[]): Problem[] {
  return RAW_INDEXES.flatMap((index) => {
    const problem = malformed.find((line) => line.includes(index)) ?? rawIndexFault(store, index);
    const repair: Repair = async (writer) => {
      const writable = await writer();
      writable.write(() => rebuildRawIndex(writable, index));
    };
    return problem ? [{ problem, fix: REBUILD, repair }] : [];
  });
}

/** Evidence terms are left out: they follow the messages around a fact, and may lag. */
function countWrongFactEntries(store: Store): number {
  const isOwn = (term: string): boolean => !Object.values(EVIDENCE_MARKS).some((mark) => term.startsWith(mark));
  let wrong = countEntriesWithoutFact(store);
  for (const { fact, claim, terms } of indexedFacts(store)) {
    const entry = factEntry(store, { ...fact, evidence_message_ids: [] });
    if (claim !== entry.claim || terms?.split(' ').filter(isOwn).join(' ') !== entry.terms.join(' ')) wrong += 1;
  }
  return wrong;
}

function mismatches(store: Store): string[] {
  const [facts, messages] = [countWrongFactEntries(store), countMessagesSkipped(store)];
  return [
    ...(facts > 0 ? [`The index is wrong about ${plural(facts, 'fact')}.`] : []),
    ...(messages > 0 ? [`The index has skipped ${plural(messages, 'message')}.`] : []),
    ...(isIndexAheadOfMessages(store) ? ['The index is ahead of the messages, and would skip the next ones.'] : []),
  ];
}

const reindex: Repair = async (writer) => {
  const store = await writer();
  store.write(() => resetIndex(store));
  await runToTheEnd(store, INDEXING);
};

export function checkOwnIndex(store: Store, malformed: string[]): Problem[] {
  if (store.format === 0) return [];
  const ours = malformed.filter((line) => !RAW_INDEXES.some((index) => line.includes(index)));
  // An older file's index is built again when it is next opened for writing.
  return (ours.length > 0 || !hasCurrentAnalysis(store) ? ours : mismatches(store)).map((problem) => ({
    problem,
    fix: REBUILD,
    repair: reindex,
  }));
}
