import { type Change, type ChangeOf, isNewFact } from '../../../shared/changes/changes.ts';
import { kindOf } from '../../../shared/changes/table.ts';
import type { DroppedChange } from '../../../shared/schemas/proposals.ts';
import { describeValidity } from '../../../shared/schemas/validity.ts';
import { redactEvenDisguised, redactSecrets } from '../../../shared/text/secrets.ts';
import { quoted, statementForm } from '../../../shared/text/text.ts';
import { cached } from '../../store/cached.ts';
import { type Ask, type Outcome, type StoredAsk, waitingReplacement } from '../../store/ledger/asks.ts';
import { changesOf, saveChange } from '../../store/ledger/proposals.ts';
import type { Store } from '../../store/store.ts';
import { VersionedCache } from '../../store/versioned-cache.ts';
import { lineEdits, withoutEdits } from '../ops/card-edits.ts';
import { askOf, CARD_REMOVALS, earlierAsks, lineAsk, rememberAsk } from './asks.ts';

const MOST_ALTERNATIVES = 10;

export interface Sifted {
  /** What is left to ask. A card may have lost some of its line edits. */
  fresh: Change[];
  dropped: DroppedChange[];
  /** Some of it is already waiting for the person. */
  meetsWaiting: boolean;
}

/** The earlier asks in the same words, newest first. */
type Lookup = (ask: Ask, outcome: Outcome) => StoredAsk[];

/** Inside a write each call gives a new one, so a sieve still reads a pair's asks only once. */
const loadedAsks = cached('any write', () => new VersionedCache());

function lookupIn(store: Store): Lookup {
  const loaded = loadedAsks(store);
  const load = (ask: Ask, outcome: Outcome): Map<string, StoredAsk[]> => {
    const byText = new Map<string, StoredAsk[]>();
    for (const earlier of earlierAsks(store, ask, outcome)) {
      const text = statementForm(earlier.text);
      byText.set(text, [...(byText.get(text) ?? []), earlier]);
    }
    return byText;
  };
  return (ask, outcome) => {
    const byText = loaded.get([ask.subject_peer_id, ask.observer_peer_id, outcome], () => load(ask, outcome));
    if (byText.size === 0) return [];
    // A credential that was rejected is remembered without its value.
    return byText.get(statementForm(ask.text)) ?? byText.get(statementForm(redactEvenDisguised(ask.text))) ?? [];
  };
}

function isSame(earlier: Ask, ask: Ask): boolean {
  return earlier.op === ask.op && earlier.target === ask.target;
}

/** Words that were turned down do not come back as another kind of new fact, more widely shared, or for other messages. */
function rulesOut(rejected: StoredAsk, change: Change, ask: Ask): boolean {
  if (isSame(rejected, ask)) return true;
  if (change.op === 'add_summary') {
    const { asked } = rejected.changes();
    return asked.op === 'add_summary' && asked.session_id === change.session_id;
  }
  const wasPlainFact = rejected.op === 'add_fact' && rejected.target === null;
  if (change.op === 'add_fact') return wasPlainFact || rejected.op === 'replace_fact';
  return change.op === 'replace_fact' && wasPlainFact;
}

function isFromTurnInProgress(change: Change): boolean {
  return isNewFact(change) && change.basis === 'turn' && change.evidence_message_ids.length === 0;
}

function nameOf({ target, text }: Ask): string {
  return `${target === CARD_REMOVALS ? 'Removing ' : ''}${quoted(redactSecrets(text))}`;
}

function asRejected(lookup: Lookup, change: Change, ask: Ask): DroppedChange | null {
  const earlier = lookup(ask, 'rejected').filter((rejected) => rulesOut(rejected, change, ask));
  const [rejected] = earlier;
  const weighed = new Set(earlier.flatMap(({ evidence }) => evidence));
  if (!rejected || ask.evidence.some((id) => !weighed.has(id))) return null;
  // A conclusion cites its turn only once that is stored. If the rejected one's has been, this is a later turn.
  if (isFromTurnInProgress(change) && rejected.evidence.length > 0) return null;
  const { proposal_id, reason } = rejected;
  const why = reason ? `: ${quoted(reason)}` : '';
  const way = kindOf(change).cites(change) ? 'Only new evidence reopens it.' : 'Only the owner can reopen it.';
  return {
    reason: 'already_rejected',
    proposal_id,
    message: `${nameOf(ask)} was already rejected in ${proposal_id}${why}. ${way}`,
  };
}

function asWaiting(lookup: Lookup, ask: Ask): DroppedChange | null {
  const proposal_id = lookup(ask, 'pending').find((earlier) => isSame(earlier, ask))?.proposal_id;
  if (!proposal_id) return null;
  return { reason: 'already_pending', proposal_id, message: `${nameOf(ask)} is already waiting in ${proposal_id}.` };
}

type Judge = (change: Change, ask: Ask) => DroppedChange | null;

function isWaiting(drop: DroppedChange | null): boolean {
  return drop?.reason === 'already_pending';
}

function siftWhole(judge: Judge, change: Change): Sifted {
  return unless(judge(change, askOf(change)), change);
}

/** The change, unless there is a reason to drop it. */
export function unless(drop: DroppedChange | null, change: Change): Sifted {
  return { fresh: drop ? [] : [change], dropped: drop ? [drop] : [], meetsWaiting: isWaiting(drop) };
}

function siftCard(judge: Judge, change: ChangeOf<'replace_card'>): Sifted {
  const ask = askOf(change);
  const judged = lineEdits(change).map((edit) => ({ edit, drop: judge(change, lineAsk(ask, edit)) }));
  if (judged.length === 0) return siftWhole(judge, change);
  const hasNews = judged.some(({ drop }) => drop === null);
  // A rewrite is read as a whole card, and may be applied in place of one that waits. So it keeps the lines that they share.
  const left = judged.filter(({ drop }) => drop && (!hasNews || change.appends || !isWaiting(drop)));
  const declined = left.map(({ edit }) => edit);
  return {
    fresh: hasNews ? [withoutEdits(change, declined)] : [],
    dropped: left.flatMap(({ drop }) => drop ?? []),
    meetsWaiting: judged.some(({ drop }) => isWaiting(drop)),
  };
}

/** It only reads, and reads each pair's asks once, so it serves for one look at the store. */
export type Sieve = (change: Change) => Sifted;

function sieveBy(judge: Judge): Sieve {
  return (change) => (change.op === 'replace_card' ? siftCard(judge, change) : siftWhole(judge, change));
}

/** Leaves out what is already waiting, and what was rejected and brings no new evidence. */
export function repeatSieve(store: Store): Sieve {
  const lookup = lookupIn(store);
  return sieveBy((change, ask) => asWaiting(lookup, ask) ?? asRejected(lookup, change, ask));
}

/** The same, keeping what is only waiting. */
export function rejectionSieve(store: Store): Sieve {
  const lookup = lookupIn(store);
  return sieveBy((change, ask) => asRejected(lookup, change, ask));
}

export function siftAll(changes: readonly Change[], sieve: Sieve): Sifted {
  const parts = changes.map(sieve);
  return {
    fresh: parts.flatMap(({ fresh }) => fresh),
    dropped: parts.flatMap(({ dropped }) => dropped),
    meetsWaiting: parts.some(({ meetsWaiting }) => meetsWaiting),
  };
}

/** Why a change is not to be asked again, if it has been asked before. */
export function asRepeat(store: Store, change: Change): DroppedChange | null {
  return repeatSieve(store)(change).dropped[0] ?? null;
}

/**
 * Adds a second replacement of one fact to the change that is waiting, so that the person decides once.
 * Only its words are kept there, so it stays apart if it has other dates, or has yet to be given its turn.
 */
export function joinWaitingReplacement(store: Store, change: Change): DroppedChange | null {
  if (change.op !== 'replace_fact' || isFromTurnInProgress(change)) return null;
  const waiting = waitingReplacement(store, change.fact_id);
  if (!waiting) return null;
  const { proposal_id, position } = waiting;
  const stored = changesOf(store, proposal_id).find((candidate) => candidate.position === position);
  if (!stored) return null;
  const sides = [stored.change, stored.proposed ?? stored.change];
  if (!sides.every((side) => side.op === change.op && describeValidity(side) === describeValidity(change))) return null;
  saveChange(store, proposal_id, {
    ...stored,
    alternatives: [...stored.alternatives, change.content].slice(-MOST_ALTERNATIVES),
  });
  rememberAsk(store, proposal_id, position, change);
  const message = `${quoted(change.content)} joined ${proposal_id} as another wording, since that replaces the same fact.`;
  return { reason: 'joined_alternatives', proposal_id, message };
}
