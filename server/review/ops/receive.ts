import type { ChangeOf } from '../../../shared/changes/changes.ts';
import type { Conflict } from '../../../shared/schemas/errors.ts';
import { type Fact, type FactStatus, pairOf } from '../../../shared/schemas/rows.ts';
import { describeValidity, NO_VALIDITY, VALIDITY_FIELDS, validityIn } from '../../../shared/schemas/validity.ts';
import { digest } from '../../store/ids.ts';
import type { Journal } from '../../store/ledger/journal.ts';
import type { Store } from '../../store/store.ts';
import { type News, newsDigest, newsOf, receiptsOf, wordingDigest } from '../../store/tables/bundles.ts';
import { getFact } from '../../store/tables/facts.ts';
import { grantsOf } from '../../store/tables/grants.ts';
import { validityOf } from '../../store/tables/validity.ts';
import { pairsAffected, readersGained, type SharesAround } from '../sharing/readers.ts';
import { endsBefore, newsIn, redated, setValidity } from './dating.ts';
import { pins, says } from './effects.ts';
import { factConflict, setStatus, stateOf } from './facts.ts';
import { existingShares, grant, shareConflict } from './grants.ts';
import { type Rules, reachesPair, unchanged, type Write } from './rules.ts';

type Received = ChangeOf<'receive_fact'>;

/** A revocation is about one share. A wording, a date and a retraction hold for them all. */
function contradicts(news: News, change: Received): boolean {
  if (news.share === change.share && news.event !== change.event) return true;
  return change.event === 'shared' && news.event !== 'revoked' && news.wording !== newsDigest(change, change.sent);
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
  if (change.sent) {
    const { origin, sent } = change;
    journal.upsert('desk_received_validity', { fact_id, origin, ...sent, pinned: Number(sent.pinned) });
  }
  for (const receipt of receipts) {
    const key = [fact_id, receipt.share];
    if (event === 'shared') journal.update('desk_received', key, { kind, content });
    else if (event !== 'revoked') journal.update('desk_received', key, { withdrawn: 1 });
  }
}

function planShared(store: Store, change: Received, fact: Fact | undefined): Write | null {
  const { fact_id: id, kind, content, confidence, share, rewords } = change;
  const isReworded = rewords && fact !== undefined && wordingDigest(fact) !== wordingDigest(change);
  const isAsSent = fact?.status === 'active' && !isReworded && !newsIn(store, id, change);
  if (isAsSent && grantsOf(store, id).includes(share)) return null;
  return (journal) => {
    const state = { status: 'active', updated_at: store.now() };
    if (!fact) {
      const { learned_at } = change;
      // A fact starts at its creation by default. The sender's clock may be ahead.
      const created_at = learned_at && learned_at < store.now() ? learned_at : store.now();
      journal.insert('facts', {
        id,
        ...pairOf(change),
        kind,
        content,
        confidence,
        source: 'bundle',
        created_at,
        ...state,
      });
    } else if (isReworded || fact.status !== 'active') {
      journal.update('facts', [id], { ...state, ...(isReworded && { kind, content }) });
    }
    // Another program may have deleted a fact of this id, and left its dates.
    setValidity(journal, id, fact ? change : redated(NO_VALIDITY, change));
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

/** It ends when it did at its source, and not when the news came. An earlier end of its own stays. */
function endAsSent(journal: Journal, { fact_id, valid_until: end }: Received): void {
  const { store } = journal;
  const { valid_from, valid_until } = validityOf(store, fact_id);
  const isEarlier = !valid_until || endsBefore(store, end, valid_until);
  if (isEarlier && !endsBefore(store, end, valid_from)) setValidity(journal, fact_id, { valid_until: end });
}

function planWithdrawal(store: Store, change: Received, fact: Fact): Write | null {
  const { fact_id: id, share, event } = change;
  const status = statusAfter(store, change, fact);
  const losesGrant = event === 'revoked' && grantsOf(store, id).includes(share);
  const isReplacedTwice = event === 'superseded' && fact.status === 'superseded' && !wasWithdrawn(store, id);
  if (status === fact.status && !losesGrant && !isReplacedTwice) return null;
  return (journal) => {
    if (status !== fact.status) setStatus(journal, id, status);
    if (status === 'superseded') endAsSent(journal, change);
    if (losesGrant) journal.remove('desk_grants', [id, share]);
    writeReceipt(journal, change, false);
  };
}

/** Whether the sender's start and the end here, or the other way round, would leave the fact no time. */
function crossesOwnDate(store: Store, change: Received): boolean {
  const { valid_from, valid_until } = redated(validityOf(store, change.fact_id), change);
  const isAsSent = valid_from === change.sent?.valid_from && valid_until === change.sent?.valid_until;
  return !isAsSent && endsBefore(store, valid_until, valid_from);
}

function datingConflict(store: Store, change: Received): Conflict | null {
  const { fact_id, base_validity } = change;
  if (!base_validity) return null;
  const now = validityOf(store, fact_id);
  const news = newsIn(store, fact_id, change) ?? {};
  const [was = [], is = []] = [base_validity, now].map((validity) => [describeValidity(validity) || 'no dates']);
  if (VALIDITY_FIELDS.some((field) => field in news && now[field] !== base_validity[field]))
    return { message: "The fact's dates have been changed here too.", was, now: is };
  if (!crossesOwnDate(store, change)) return null;
  return { message: 'With the date that it has here, the fact would end before its start.', was, now: is };
}

function rebasedDates(store: Store, change: Received): Partial<Received> {
  const { fact_id, event, sent } = change;
  if (event !== 'shared' || Object.keys(validityIn(change)).length === 0) return {};
  const both = crossesOwnDate(store, change) && { valid_from: sent?.valid_from, valid_until: sent?.valid_until };
  return { ...both, base_validity: validityOf(store, fact_id) };
}

/** Stores hold the gists, so that of an undated fact has no such part. */
function datingGist(change: Received): string[] {
  const dating = validityIn(change);
  return change.event === 'shared' && Object.keys(dating).length > 0 ? [digest(JSON.stringify(dating))] : [];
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
  conflict(store, change, batch) {
    const { fact_id, event, share, base, content } = change;
    // Whatever a fact now says, it is safe to share it less.
    if (event === 'revoked') return null;
    const expected = base ?? (getFact(store, fact_id) && { content, status: 'active' as const });
    const moved = expected ? (factConflict(store, fact_id, expected) ?? datingConflict(store, change)) : null;
    return moved ?? (event !== 'shared' || batch.addedShares.has(share) ? null : shareConflict(store, [share]));
  },
  rebase(store, change) {
    const fact = getFact(store, change.fact_id);
    if (!fact) return null;
    const canBeShared =
      (fact.status === 'active' || wasWithdrawn(store, fact.id)) && existingShares(store, [change.share]).length > 0;
    if (change.event === 'shared' && !canBeShared) return null;
    return { ...change, base: stateOf(fact), ...rebasedDates(store, change) };
  },
  pairs: pairsAffected(sharesOfReceived),
  gist: (change) => ({
    target: [change.fact_id, change.event, change.share, wordingDigest(change), ...datingGist(change)].join(' '),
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
  effects: ({ event, content, fact_id, pinned }) =>
    event === 'shared' ? [says(content), ...(pinned ? [pins(fact_id)] : [])] : [],
  newReaders: readersGained(sharesOfReceived),
  reaches: reachesPair,
};
