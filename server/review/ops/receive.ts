import type { ChangeOf } from '../../../shared/changes/changes.ts';
import { type Fact, type FactStatus, pairOf } from '../../../shared/schemas/rows.ts';
import type { Journal } from '../../store/ledger/journal.ts';
import type { Store } from '../../store/store.ts';
import { type News, newsOf, receiptsOf, wordingDigest } from '../../store/tables/bundles.ts';
import { getFact } from '../../store/tables/facts.ts';
import { grantsOf } from '../../store/tables/grants.ts';
import { pairsAffected, readersGained, type SharesAround } from '../sharing/readers.ts';
import { says } from './effects.ts';
import { factConflict, setStatus, stateOf } from './facts.ts';
import { existingShares, grant, shareConflict } from './grants.ts';
import { type Rules, reachesPair, unchanged, type Write } from './rules.ts';

type Received = ChangeOf<'receive_fact'>;

/** A revocation is about one share. A wording and a retraction hold for them all. */
function contradicts(news: News, change: Received): boolean {
  if (news.share === change.share && news.event !== change.event) return true;
  return change.event === 'shared' && news.event !== 'revoked' && news.wording !== wordingDigest(change);
}

function isOvertaken(store: Store, change: Received): boolean {
  return newsOf(store, change.origin, change.fact_id).some(
    (news) => news.exported_at > change.exported_at && contradicts(news, change),
  );
}

/** Whether it was a bundle, rather than someone here, that took the fact out of recall. */
export function wasWithdrawn(store: Store, factId: string): boolean {
  const receipts = receiptsOf(store, factId);
  return receipts.length > 0 && receipts.every(({ withdrawn }) => withdrawn);
}

function writeReceipt(journal: Journal, change: Received, isNew: boolean): void {
  const { fact_id, share, kind, content, event } = change;
  const receipts = receiptsOf(journal.store, fact_id);
  const isCopy = isNew || receipts.some(({ origin }) => origin !== null);
  const first = { origin: isCopy ? change.origin : null, kind, content };
  journal.upsert('desk_received', { fact_id, share, withdrawn: Number(event !== 'shared') }, first);
  for (const receipt of receipts) {
    const key = [fact_id, receipt.share];
    if (event === 'shared') journal.update('desk_received', key, { kind, content });
    else if (event !== 'revoked') journal.update('desk_received', key, { withdrawn: 1 });
  }
}

function planShared(store: Store, change: Received, fact: Fact | undefined): Write | null {
  const { fact_id: id, kind, content, confidence, share, rewords } = change;
  const isReworded = rewords && fact !== undefined && wordingDigest(fact) !== wordingDigest(change);
  if (fact?.status === 'active' && !isReworded && grantsOf(store, id).includes(share)) return null;
  return (journal) => {
    const state = { status: 'active', updated_at: store.now() };
    if (!fact) {
      const row = { id, ...pairOf(change), kind, content, confidence, source: 'bundle', created_at: store.now() };
      journal.insert('facts', { ...row, ...state });
    } else if (isReworded || fact.status !== 'active') {
      journal.update('facts', [id], { ...state, ...(isReworded && { kind, content }) });
    }
    grant(journal, id, [share]);
    writeReceipt(journal, change, !fact);
  };
}

/** A copy goes with its last share, or an agent here with its observer's id would go on reading it. */
function statusAfter(store: Store, { event, share }: Received, { id, status }: Fact): FactStatus {
  if (status !== 'active' || event === 'shared') return status;
  if (event !== 'revoked') return event;
  const receipts = receiptsOf(store, id);
  const others = grantsOf(store, id).filter((held) => held !== share);
  const isCovered = receipts.some((receipt) => !receipt.withdrawn && others.includes(receipt.share));
  return receipts.some(({ origin }) => origin !== null) && !isCovered ? 'retracted' : status;
}

function planWithdrawal(store: Store, change: Received, fact: Fact): Write | null {
  const { fact_id: id, share, event } = change;
  const status = statusAfter(store, change, fact);
  const losesGrant = event === 'revoked' && grantsOf(store, id).includes(share);
  const isReplacedTwice = event === 'superseded' && fact.status === 'superseded' && !wasWithdrawn(store, id);
  if (status === fact.status && !losesGrant && !isReplacedTwice) return null;
  return (journal) => {
    if (status !== fact.status) setStatus(journal, id, status);
    if (losesGrant) journal.remove('desk_grants', [id, share]);
    writeReceipt(journal, change, false);
  };
}

const sharesOfReceived: SharesAround<Received> = (store, { fact_id, event, share }) => {
  const before = grantsOf(store, fact_id);
  return { before, after: event === 'shared' ? [...before, share] : [] };
};

export const receiveFact: Rules<Received> = {
  plan(store, change) {
    if (isOvertaken(store, change)) return null;
    const fact = getFact(store, change.fact_id);
    if (change.event === 'shared') return planShared(store, change, fact);
    return fact ? planWithdrawal(store, change, fact) : null;
  },
  conflict(store, { fact_id, event, share, base, content }, batch) {
    // Whatever a fact now says, it is safe to share it less.
    if (event === 'revoked') return null;
    const expected = base ?? (getFact(store, fact_id) && { content, status: 'active' as const });
    const moved = expected ? factConflict(store, fact_id, expected) : null;
    return moved ?? (event !== 'shared' || batch.addedShares.has(share) ? null : shareConflict(store, [share]));
  },
  rebase(store, change) {
    const fact = getFact(store, change.fact_id);
    if (!fact) return null;
    const canBeShared =
      (fact.status === 'active' || wasWithdrawn(store, fact.id)) && existingShares(store, [change.share]).length > 0;
    return change.event !== 'shared' || canBeShared ? { ...change, base: stateOf(fact) } : null;
  },
  pairs: pairsAffected(sharesOfReceived),
  gist: (change) => ({
    target: [change.fact_id, change.event, change.share, wordingDigest(change)].join(' '),
    text: change.content,
  }),
  amend: unchanged,
  upToDate: unchanged,
  title: () => null,
  checkInput: (_store, change) =>
    change.event === 'shared'
      ? { texts: [change.content, change.kind], statement: { ...change, evidence: null, factId: change.fact_id } }
      : { texts: [], withdrawn: change },
  isLowRisk: () => false,
  effects: ({ event, content }) => (event === 'shared' ? [says(content)] : []),
  newReaders: readersGained(sharesOfReceived),
  reaches: reachesPair,
};
