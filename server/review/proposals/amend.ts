import type { Change, ChangeOf, NewFactChange } from '../../../shared/changes/changes.ts';
import { MemdeskError } from '../../../shared/errors.ts';
import type { ChangeEdit, Decision } from '../../../shared/schemas/proposals.ts';
import { type Fact, isLive, type Pair, samePair } from '../../../shared/schemas/rows.ts';
import { quoted, sameLines } from '../../../shared/text/text.ts';
import { asksOf } from '../../store/ledger/asks.ts';
import { changesOf, raiseRevision, type StoredChange, saveChange } from '../../store/ledger/proposals.ts';
import type { Store } from '../../store/store.ts';
import { getFact } from '../../store/tables/facts.ts';
import { resolvePeer } from '../../store/tables/peers.ts';
import { unknownPeerMessage } from '../../store/tables/unknown-names.ts';
import { acceptedOf } from '../apply.ts';
import { assess, batchOf, rebased, upToDate } from '../assess.ts';
import { replacing, stateOf } from '../ops/facts.ts';
import { cardProblems, checked, factText, invalid, labelText, summaryText } from '../validation.ts';
import { askOf, keyOf } from './asks.ts';
import { currentChanges, requirePending } from './queue.ts';

type Fields = Omit<ChangeEdit, 'decision' | 'revision' | 'allow_empty' | 'base'>;

const FACT_FIELDS = ['content', 'kind', 'subject_peer_id', 'status', 'replaces'] as const;

export function changeId(position: number): string {
  return `c${position}`;
}

/** Saves a person's decision or edit on one change, as a new revision of the proposal. */
export function editChange(store: Store, proposalId: string, id: string, edit: ChangeEdit): void {
  const { decision, revision, allow_empty = false, base, ...fields } = edit;
  store.write(() => {
    requirePending(store, proposalId, revision);
    const stored = changeFinder(proposalId, currentChanges(store, proposalId))(id);
    const shown = base && fields.items ? onBase(stored.change, base) : stored.change;
    const change = upToDate(store, withOwnEvidence(store, proposalId, withFields(store, shown, fields, allow_empty)));
    const original = stored.proposed ?? stored.change;
    const proposed = isSameChange(original, change) ? null : original;
    saveChange(store, proposalId, { ...stored, change, proposed, decision: decision ?? stored.decision });
    raiseRevision(store, proposalId);
  });
}

/** Saves a run of decisions in one revision, for a person who decides faster than one request each. */
export function decideChanges(
  store: Store,
  proposalId: string,
  decisions: Record<string, Decision>,
  revision?: number,
): void {
  store.write(() => {
    requirePending(store, proposalId, revision);
    const find = changeFinder(proposalId, changesOf(store, proposalId));
    for (const [id, decision] of Object.entries(decisions)) {
      saveChange(store, proposalId, { ...find(id), decision });
    }
    raiseRevision(store, proposalId);
  });
}

/** Card additions follow the card with no new revision, so their edit is read against the card that the person saw. */
function onBase(change: Change, base: string[]): Change {
  return change.op === 'replace_card' ? { ...change, base } : change;
}

function changeFinder(proposalId: string, changes: StoredChange[]): (id: string) => StoredChange {
  const byId = new Map(changes.map((stored) => [changeId(stored.position), stored]));
  return (id) => {
    const stored = byId.get(id);
    if (stored) return stored;
    throw new MemdeskError('not_found', `Proposal ${proposalId} has no change ${quoted(id)}. Reload the proposal.`);
  };
}

/** Each wording of a replacement was proposed with evidence of its own. */
function withOwnEvidence(store: Store, proposalId: string, change: Change): Change {
  if (change.op !== 'replace_fact') return change;
  const key = keyOf(askOf(change));
  const evidence = asksOf(store, proposalId).find((ask) => keyOf(ask) === key)?.evidence;
  const isOther = evidence && evidence.join() !== change.evidence_message_ids.join();
  return isOther ? { ...change, evidence_message_ids: evidence, quote: undefined } : change;
}

/** Rewrites each conflicting change against the store as it is now, and skips any that no longer makes sense. */
export function rebase(store: Store, proposalId: string, revision?: number): void {
  store.write(() => {
    requirePending(store, proposalId, revision);
    const changes = currentChanges(store, proposalId);
    const batch = batchOf(acceptedOf(changes));
    for (const stored of changes) {
      if (!assess(store, stored.change, batch).conflict) continue;
      const change = rebased(store, stored.change);
      const proposed = stored.proposed && (rebased(store, stored.proposed) ?? stored.proposed);
      saveChange(store, proposalId, change ? { ...stored, change, proposed } : { ...stored, decision: 'reject' });
    }
    raiseRevision(store, proposalId);
  });
}

function isSameChange(a: Change, b: Change): boolean {
  const canonical = (change: Change): string =>
    JSON.stringify(
      Object.entries(change)
        .filter(([, value]) => value !== undefined)
        .sort(([x], [y]) => x.localeCompare(y)),
    );
  return canonical(a) === canonical(b);
}

function withFields(store: Store, change: Change, fields: Fields, allowEmpty: boolean): Change {
  const allow = (...editable: (keyof Fields)[]): void => {
    const refused = Object.keys(fields).filter((field) => !editable.some((name) => name === field));
    const advice = editable.length > 0 ? `edit its ${editable.join(' or ')}` : 'accept or reject it';
    const errors = refused.map((field) => `${field} does not apply to this ${change.op} change; ${advice}`);
    if (errors.length > 0) throw invalid('Nothing was saved', errors);
  };
  switch (change.op) {
    case 'add_fact':
    case 'replace_fact':
      allow(...FACT_FIELDS);
      return editNewFact(store, change, fields);
    case 'set_fact_status':
      allow(...(change.status === 'active' ? (['content', 'replaces'] as const) : []));
      return editPromotion(store, change, fields);
    case 'replace_card':
      allow('items');
      return fields.items ? editCard(change, fields.items, allowEmpty) : change;
    case 'add_summary':
      allow('content');
      return fields.content === undefined
        ? change
        : { ...change, content: checked(summaryText, 'content', fields.content) };
    default:
      allow();
      return change;
  }
}

function editNewFact(
  store: Store,
  change: NewFactChange,
  { content, kind, subject_peer_id, status, replaces }: Fields,
): Change {
  const subject = resolvePeer(store, subject_peer_id ?? change.subject_peer_id);
  if (subject_peer_id !== undefined && !subject)
    throw invalid('Nothing was saved', [unknownPeerMessage(store, subject_peer_id)]);
  const edited: NewFactChange = {
    ...change,
    content: content === undefined ? change.content : checked(factText, 'content', content),
    kind: kind === undefined ? change.kind : checked(labelText, 'kind', kind),
    subject_peer_id: subject_peer_id !== undefined && subject ? subject.id : change.subject_peer_id,
    status: status ?? change.status,
  };
  if (replaces !== undefined) return replacing(edited, replaceable(store, edited, replaces));
  // A fact about someone else cannot take the place of one about the first subject.
  return samePair(edited, change) ? edited : replacing(edited, undefined);
}

function editPromotion(store: Store, change: ChangeOf<'set_fact_status'>, { content, replaces }: Fields): Change {
  const edited = content === undefined ? change : { ...change, content: checked(factText, 'content', content) };
  if (replaces === undefined) return edited;
  if (replaces === change.fact_id) throw invalid('Nothing was saved', ['a fact cannot replace itself']);
  const old = replaceable(store, change, replaces);
  return { ...edited, replaces: old && { id: old.id, ...stateOf(old) } };
}

function replaceable(store: Store, pair: Pair, factId: string | null): Fact | undefined {
  if (factId === null) return undefined;
  const fact = getFact(store, factId);
  if (fact && samePair(fact, pair) && isLive(fact.status)) return fact;
  throw invalid('Nothing was saved', [
    `replaces must name an active or candidate fact of the same pair, and ${quoted(factId)} is not one`,
  ]);
}

function editCard(change: ChangeOf<'replace_card'>, lines: string[], allowEmpty: boolean): Change {
  const items = lines.map((line) => line.toWellFormed());
  const appends = change.appends && sameLines(items.slice(0, change.base.length), change.base);
  const edited = { ...change, items, appends };
  const problems = cardProblems(edited, allowEmpty);
  if (problems.length > 0)
    throw invalid(
      'Nothing was saved',
      problems.map((problem) => `items ${problem}`),
    );
  return edited;
}
