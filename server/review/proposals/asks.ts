import type { Change } from '../../../shared/changes/changes.ts';
import { kindOf, sidesOf } from '../../../shared/changes/table.ts';
import { VALIDITY_FIELDS, type ValidityEdit } from '../../../shared/schemas/validity.ts';
import { keyForm, statementForm } from '../../../shared/text/text.ts';
import { digest } from '../../store/ids.ts';
import {
  type Ask,
  type AskScope,
  askScopes,
  asksAbout,
  asksOf,
  deleteAsks,
  insertAsk,
  type Outcome,
  type StoredAsk,
  setOutcome,
} from '../../store/ledger/asks.ts';
import type { StoredChange } from '../../store/ledger/proposals.ts';
import type { Store } from '../../store/store.ts';
import { resolvePeer } from '../../store/tables/peers.ts';
import { hasEdit, type LineEdit, lineEdits } from '../ops/card-edits.ts';
import { datedGist } from '../ops/dating.ts';
import { rulesFor } from '../ops/table.ts';

// The record of what waits for the person and what they turned down.

const CARD_ADDITIONS = 'card additions';
export const CARD_REMOVALS = 'card removals';

/** For a card, `line` is the one edit that it stands for. */
export type EarlierAsk = StoredAsk & { line?: LineEdit };

export function askOf(change: Change): Ask {
  const { subject_peer_id = null, observer_peer_id = null } = sidesOf(change);
  return {
    op: change.op,
    subject_peer_id,
    observer_peer_id,
    ...rulesFor(change).gist(change),
    evidence: kindOf(change).cites(change) ?? [],
  };
}

/** The ask for one line of a card. */
export function lineAsk<A extends Ask>(card: A, { from, to }: LineEdit): A {
  return to === null ? { ...card, target: CARD_REMOVALS, text: from } : { ...card, target: CARD_ADDITIONS, text: to };
}

function partsOf(
  { op, subject_peer_id, observer_peer_id, target, text }: Ask,
  form: (line: string) => string,
): string[] {
  return [op, subject_peer_id ?? '', observer_peer_id ?? '', target ?? '', ...text.split('\n').map(form)];
}

/** Equal for two tries at the same thing. */
export function keyOf(ask: Ask): string {
  return JSON.stringify(partsOf(ask, statementForm));
}

/** Coarser than `keyOf`, and fixed for good, since stores hold it. */
export function fingerprintOf(change: Change): string {
  return digest(...partsOf(askOf(change), keyForm));
}

/** Of the changes that ask for the same thing, the first. */
export function withoutTwins(changes: readonly Change[]): Change[] {
  if (changes.length < 2) return [...changes];
  const seen = new Set<string>();
  return changes.filter((change) => seen.size < seen.add(keyOf(askOf(change))).size);
}

/** A card's ask stands for each line that it edits, except those that were applied. One that only reorders stays whole. */
function byLine(ask: StoredAsk): EarlierAsk[] {
  if (ask.op !== 'replace_card') return [ask];
  const { asked, applied } = ask.changes();
  if (asked.op !== 'replace_card') return [];
  const edits = lineEdits(asked);
  if (edits.length === 0) return asked.appends ? [] : [ask];
  const isOpen = (edit: LineEdit): boolean => applied?.op !== 'replace_card' || !hasEdit(applied.items, edit);
  return edits.filter(isOpen).map((line) => ({ ...lineAsk(ask, line), line }));
}

/** Newest first, with those about a peer who has since been merged into this one. */
export function earlierAsks(store: Store, scope: AskScope, outcome: Outcome): EarlierAsk[] {
  const isNow = (id: string | null, heir: string | null): boolean =>
    id === heir || (id !== null && resolvePeer(store, id)?.id === heir);
  return askScopes(store)
    .filter(
      (one) => isNow(one.observer_peer_id, scope.observer_peer_id) && isNow(one.subject_peer_id, scope.subject_peer_id),
    )
    .flatMap((one) => asksAbout(store, one, outcome))
    .sort((a, b) => b.id - a.id)
    .flatMap(byLine);
}

export function rememberAsk(store: Store, proposalId: string, position: number, change: Change): void {
  insertAsk(store, proposalId, position, askOf(change), fingerprintOf(change));
}

/** Records the changes of a proposal that waits again, as their author wrote them. */
export function askAgain(store: Store, proposalId: string, changes: readonly StoredChange[]): void {
  deleteAsks(store, proposalId);
  for (const { position, change, proposed } of changes) rememberAsk(store, proposalId, position, proposed ?? change);
}

/** What was skipped, or reworded before it was applied, counts as rejected in its author's wording. */
export function settleAsks(store: Store, proposalId: string, changes: readonly StoredChange[]): void {
  const accepted = changes.filter(({ decision }) => decision === 'accept');
  const asProposed = new Set(
    accepted.flatMap(({ position, proposed, alternatives }) => (proposed || alternatives.length > 0 ? [] : position)),
  );
  if (asProposed.size === changes.length) return deleteAsks(store, proposalId);
  const granted = new Set(
    accepted
      .filter(({ position }) => !asProposed.has(position))
      .flatMap(({ change, proposed }) => {
        if (!proposed) return change;
        const asAsked = withoutAdditions(change, proposed);
        return [change, asAsked, ...(keepsWording(proposed, asAsked) ? [proposed] : [])];
      })
      .map((change) => keyOf(askOf(change))),
  );
  const settled = asksOf(store, proposalId).filter((ask) => asProposed.has(ask.position) || granted.has(keyOf(ask)));
  deleteAsks(
    store,
    proposalId,
    settled.map(({ id }) => id),
  );
  setOutcome(store, proposalId, 'rejected');
}

function validityOfChange(change: Change): ValidityEdit {
  return Object.fromEntries(VALIDITY_FIELDS.map((field) => [field, Reflect.get(change, field)]));
}

/** A change without the dates and pin that a person gave it where its author gave none, since those overrule nothing. */
function withoutAdditions(edited: Change, proposed: Change): Change {
  const unstated = Object.entries(validityOfChange(proposed)).filter(([, value]) => !value);
  return { ...edited, ...Object.fromEntries(unstated) };
}

/** The words of an ask for a new fact, without its dates. */
export function wordingIn(ask: StoredAsk): string {
  const { text } = ask;
  const dates = datedGist('', validityOfChange(ask.changes().asked));
  return text.endsWith(dates) ? text.slice(0, text.length - dates.length) : text;
}

function keepsWording(proposed: Change, applied: Change): boolean {
  const [before, after] = [askOf(proposed), askOf(applied)];
  return before.subject_peer_id === after.subject_peer_id && statementForm(before.text) === statementForm(after.text);
}
