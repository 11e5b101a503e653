import type { Change } from '../../../shared/changes/changes.ts';
import { kindOf } from '../../../shared/changes/table.ts';
import { MemdeskError } from '../../../shared/errors.ts';
import type { ChangeEdit, Decision } from '../../../shared/schemas/proposals.ts';
import { quoted } from '../../../shared/text/text.ts';
import { asksOf } from '../../store/ledger/asks.ts';
import { changesOf, raiseRevision, type StoredChange, saveChange } from '../../store/ledger/proposals.ts';
import type { Store } from '../../store/store.ts';
import { acceptedOf } from '../apply.ts';
import { assess, batchOf, rebased, upToDate } from '../assess.ts';
import { rulesFor } from '../ops/table.ts';
import { invalid } from '../validation.ts';
import { askOf, keyOf, wordingIn } from './asks.ts';
import { requirePending } from './queue.ts';
import { currentChanges } from './standing.ts';
import { changeId } from './summary.ts';

/** Saves a person's decision or edit on one change, as a new revision of the proposal. */
export function editChange(store: Store, proposalId: string, id: string, edit: ChangeEdit): void {
  const { decision, revision, allow_empty: _allowEmpty, base: _base, ...fields } = edit;
  store.write(() => {
    requirePending(store, proposalId, revision);
    const stored = changeFinder(proposalId, currentChanges(store, proposalId))(id);
    requireEditable(stored.change, Object.keys(fields));
    const amended = rulesFor(stored.change).amend(store, stored.change, edit);
    const change = upToDate(store, withOwnEvidence(store, proposalId, amended));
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
  const key = keyOf({ ...askOf(change), text: change.content });
  const evidence = asksOf(store, proposalId).find(
    (ask) => ask.target === change.fact_id && keyOf({ ...ask, text: wordingIn(ask) }) === key,
  )?.evidence;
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

function requireEditable(change: Change, fields: string[]): void {
  const editable = kindOf(change).editable(change);
  const refused = fields.filter((field) => !editable.some((name) => name === field));
  const advice = editable.length > 0 ? `edit its ${editable.join(' or ')}` : 'accept or reject it';
  const errors = refused.map((field) => `${field} does not apply to this ${change.op} change; ${advice}`);
  if (errors.length > 0) throw invalid('Nothing was saved', errors);
}
