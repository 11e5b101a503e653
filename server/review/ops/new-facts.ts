import type { ChangeOf, NewFactChange } from '../../../shared/changes/changes.ts';
import { factsOf } from '../../../shared/changes/table.ts';
import type { Conflict } from '../../../shared/schemas/errors.ts';
import type { ChangeEdit } from '../../../shared/schemas/proposals.ts';
import { type Fact, isLive, pairOf, samePair } from '../../../shared/schemas/rows.ts';
import { isRepoShare } from '../../../shared/schemas/sharing.ts';
import type { ValidityEdit } from '../../../shared/schemas/validity.ts';
import { factsStating } from '../../recall/similar.ts';
import type { Store } from '../../store/store.ts';
import { getFact } from '../../store/tables/facts.ts';
import { grantsOf } from '../../store/tables/grants.ts';
import { getMessages } from '../../store/tables/messages.ts';
import { resolvePeer } from '../../store/tables/peers.ts';
import { unknownPeerMessage } from '../../store/tables/unknown-names.ts';
import { periodOf, validityOf } from '../../store/tables/validity.ts';
import type { CheckInput } from '../checks/check.ts';
import { isCorrectable } from '../correctable.ts';
import { pairsAffected, readersGained, type SharesAround } from '../sharing/readers.ts';
import { checked, factText, invalid, labelText } from '../validation.ts';
import {
  datedGist,
  endsBefore,
  giveWay,
  newsIn,
  redated,
  requireSoundDates,
  setValidity,
  startOfNew,
} from './dating.ts';
import { ends, says, spreads } from './effects.ts';
import { factConflict, liveFact, replaceable, setStatus, stateOf } from './facts.ts';
import { existingShares, grant, missingGrants, shareConflict } from './grants.ts';
import { redate } from './predecessors.ts';
import { type Batch, type Rules, reachesPair, unchanged, type Write } from './rules.ts';

/** Saying a known fact again shares it as asked. A default does not overrule how it is shared already, but a note may be for two repositories. */
function planSharing(store: Store, { id }: Fact, { shares = [], shares_by_default }: NewFactChange): Write | null {
  const isNote = (share: string): boolean => isRepoShare(share) && grantsOf(store, id).some(isRepoShare);
  const missing = missingGrants(store, id, shares_by_default ? shares.filter(isNote) : shares);
  return missing.length > 0 ? (journal) => grant(journal, id, missing) : null;
}

/** A new fact takes no date away, and no pin. */
function givenIn({ valid_from, valid_until, pinned }: NewFactChange): ValidityEdit {
  return { valid_from: valid_from ?? undefined, valid_until: valid_until ?? undefined, pinned: pinned || undefined };
}

/** Whether a fact in the same words is about the same time. "Is in Rome" may be true twice. */
function isSameSpell(store: Store, twin: Fact, { valid_from, valid_until }: NewFactChange): boolean {
  if (!valid_from && !valid_until) return twin.status !== 'superseded';
  const stated = validityOf(store, twin.id);
  if (twin.status === 'superseded')
    return Boolean(valid_until) && stated.valid_until === valid_until && stated.valid_from === (valid_from ?? null);
  const start = valid_from ? periodOf(store, twin.id).valid_from : stated.valid_from;
  return !endsBefore(store, stated.valid_until, valid_from) && !endsBefore(store, valid_until, start);
}

function twinsOf(store: Store, change: NewFactChange, batch: Batch): Fact[] {
  return factsStating(store, change, change.content).filter(
    (twin) => !batch.retiredFactIds.has(twin.id) && twin.status !== 'retracted' && isSameSpell(store, twin, change),
  );
}

/** The stored fact that makes adding this one needless. */
function knownAmong(twins: Fact[], change: NewFactChange): Fact | undefined {
  return twins.find(({ status }) => status !== 'candidate' || change.status === 'candidate');
}

/** Saying a known fact again with other dates gives it those. */
function planRestating(store: Store, known: Fact, change: NewFactChange, validity: ValidityEdit): Write | null {
  const [sharing, news] = [planSharing(store, known, change), newsIn(store, known.id, validity)];
  if (!news) return sharing;
  return (journal) => {
    sharing?.(journal);
    redate(journal, known.id, news);
  };
}

/** Adds the fact unless the pair already has it. An active one takes over from candidates that say the same. */
function planInsert(store: Store, change: NewFactChange, id: string, batch: Batch): Write | null {
  const twins = twinsOf(store, change, batch);
  const isHeirToPin =
    change.op === 'replace_fact' && change.pinned !== false && validityOf(store, change.fact_id).pinned;
  const validity = { ...givenIn(change), ...(isHeirToPin && { pinned: true }) };
  const known = isLive(change.status)
    ? knownAmong(twins, change)
    : factsStating(store, change, change.content).find(({ status }) => status === change.status);
  if (known) return planRestating(store, known, change, validity);
  const inherited = change.op === 'replace_fact' ? grantsOf(store, change.fact_id) : [];
  return (journal) => {
    const { kind, content, confidence, status, source } = change;
    const now = journal.store.now();
    for (const twin of twins) {
      if (twin.status === 'candidate' && status === 'active') setStatus(journal, twin.id, 'superseded');
    }
    journal.insertFact({
      id,
      ...pairOf(change),
      scope: 'global',
      scope_id: null,
      kind,
      content,
      confidence,
      status,
      source,
      evidence_json: JSON.stringify(change.evidence_message_ids),
      created_at: now,
      updated_at: now,
    });
    grant(journal, id, [...(change.shares ?? []), ...inherited]);
    setValidity(journal, id, validity);
    if (status === 'candidate') {
      journal.upsert('desk_fact_notes', { fact_id: id, confidence_stated: Number(change.confidence_stated ?? true) });
    }
  };
}

/** The same new fact, superseding `old` if there is one. */
export function replacing(change: NewFactChange, old: Fact | undefined): NewFactChange {
  if (change.op === 'add_fact') {
    return old
      ? { ...change, op: 'replace_fact', fact_id: old.id, base: stateOf(old), new_fact_id: change.fact_id }
      : change;
  }
  const { base: _base, new_fact_id, ...rest } = change;
  return replacing({ ...rest, op: 'add_fact', fact_id: new_fact_id }, old);
}

function withExistingShares(store: Store, change: NewFactChange): NewFactChange {
  return { ...change, shares: change.shares && existingShares(store, change.shares) };
}

function amendNewFact(store: Store, change: NewFactChange, edit: ChangeEdit): NewFactChange {
  const { content, kind, subject_peer_id, status, replaces } = edit;
  const subject = resolvePeer(store, subject_peer_id ?? change.subject_peer_id);
  if (subject_peer_id !== undefined && !subject)
    throw invalid('Nothing was saved', [unknownPeerMessage(store, subject_peer_id)]);
  const edited: NewFactChange = {
    ...redated(change, edit),
    content: content === undefined ? change.content : checked(factText, 'content', content),
    kind: kind === undefined ? change.kind : checked(labelText, 'kind', kind),
    subject_peer_id: subject_peer_id !== undefined && subject ? subject.id : change.subject_peer_id,
    status: status ?? change.status,
  };
  // A fact about someone else cannot take the place of one about the first subject.
  const isAsBefore = replaces === undefined && samePair(edited, change);
  const amended = isAsBefore ? edited : replacing(edited, replaceable(store, edited, replaces ?? null));
  if (edit.decision !== 'reject') requireSoundDates(store, amended, factsOf(amended).outgoing);
  return amended;
}

/** New dates for an active fact are a correction, whatever kind of change brings them. */
function leavesOthersAlone(store: Store, change: NewFactChange, batch: Batch): boolean {
  if (change.pinned) return false;
  if (!change.valid_from && !change.valid_until) return true;
  const known = knownAmong(twinsOf(store, change, batch), change);
  return (
    known?.status !== 'active' || !newsIn(store, known.id, givenIn(change)) || isCorrectable(store, change, known.id)
  );
}

function asksToShare({ shares = [], shares_by_default }: NewFactChange): boolean {
  return shares.length > 0 && !shares_by_default;
}

function inputOfNewFact(store: Store, change: NewFactChange, factId: string, replacedId?: string): CheckInput {
  const { content, kind, source, basis, evidence_message_ids: cited } = change;
  const statement = { ...change, evidence: getMessages(store, cited), needsEvidence: !basis, factId, replacedId };
  return { texts: [content, kind, source], cited, statement };
}

function effectsOfNewFact(change: NewFactChange): string[] {
  return [says(change.content), ...(asksToShare(change) ? [spreads(change.content)] : [])];
}

/** A correction is shared as its predecessor was. */
const sharesOfNewFact: SharesAround<NewFactChange> = (store, change) => ({
  before: [],
  after: [...(change.shares ?? []), ...(change.op === 'replace_fact' ? grantsOf(store, change.fact_id) : [])],
});

export const addFact: Rules<ChangeOf<'add_fact'>> = {
  plan: (store, change, batch) => planInsert(store, change, change.fact_id, batch),
  conflict: (store, change) => idConflict(store, change.fact_id) ?? shareConflict(store, change.shares),
  rebase: (store, change) => (getFact(store, change.fact_id) ? null : withExistingShares(store, change)),
  pairs: pairsAffected(sharesOfNewFact),
  gist: ({ content, shares, shares_by_default, ...dates }) => ({
    target: (!shares_by_default && shares?.join()) || null,
    text: datedGist(content, dates),
  }),
  amend: amendNewFact,
  upToDate: unchanged,
  title: () => null,
  checkInput: (store, change) => ({
    ...inputOfNewFact(store, change, change.fact_id),
    widensSharing: asksToShare(change),
  }),
  isLowRisk: (store, change, batch) =>
    (change.status === 'candidate' || change.basis === 'turn') && leavesOthersAlone(store, change, batch),
  effects: effectsOfNewFact,
  newReaders: readersGained(sharesOfNewFact),
  reaches: (change, goldenCase, reach) => change.status !== 'candidate' && reachesPair(change, goldenCase, reach),
};

/** Only a reopened proposal meets its own fact, when an undo had to leave that in place. */
function idConflict(store: Store, id: string): Conflict | null {
  const fact = getFact(store, id);
  return fact ? { message: 'This fact was stored before and has changed since.', was: [], now: [fact.content] } : null;
}

export const replaceFact: Rules<ChangeOf<'replace_fact'>> = {
  plan(store, change, batch) {
    const old = liveFact(store, change.fact_id);
    if (old?.content === change.content && old.kind === change.kind && old.status === change.status)
      return planRestating(store, old, change, givenIn(change));
    const insert = planInsert(store, change, change.new_fact_id, batch);
    if (!old) return insert;
    return (journal) => {
      giveWay(journal, old, startOfNew(store, change));
      insert?.(journal);
    };
  },
  conflict: (store, change) =>
    factConflict(store, change.fact_id, change.base) ??
    idConflict(store, change.new_fact_id) ??
    shareConflict(store, change.shares),
  rebase: (store, change) =>
    getFact(store, change.new_fact_id)
      ? null
      : replacing(withExistingShares(store, change), liveFact(store, change.fact_id)),
  pairs: pairsAffected(sharesOfNewFact),
  gist: (change) => ({ target: change.fact_id, text: datedGist(change.content, change) }),
  amend: amendNewFact,
  upToDate: unchanged,
  title: () => null,
  checkInput: (store, change) => ({
    ...inputOfNewFact(store, change, change.new_fact_id, change.fact_id),
    withdrawn: { ...pairOf(change), content: change.base.content },
  }),
  isLowRisk: (store, change, batch) =>
    !asksToShare(change) && isCorrectable(store, change, change.fact_id) && leavesOthersAlone(store, change, batch),
  effects: (change) => [...effectsOfNewFact(change), ends(change.fact_id)],
  newReaders: readersGained(sharesOfNewFact),
  reaches: reachesPair,
};
