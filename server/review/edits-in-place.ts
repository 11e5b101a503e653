import type { z } from 'zod';
import type { Change, ChangeOf, NewFactChange } from '../../shared/changes/changes.ts';
import { factsOf } from '../../shared/changes/table.ts';
import { MemdeskError } from '../../shared/errors.ts';
import type * as edits from '../../shared/schemas/edits.ts';
import { type Fact, type Pair, samePair } from '../../shared/schemas/rows.ts';
import { validityIn } from '../../shared/schemas/validity.ts';
import { redactSecrets } from '../../shared/text/secrets.ts';
import { quoted } from '../../shared/text/text.ts';
import { factsStating } from '../recall/similar.ts';
import { newId } from '../store/ids.ts';
import type { Store } from '../store/store.ts';
import { cardLines } from '../store/tables/cards.ts';
import { getFact } from '../store/tables/facts.ts';
import { getAlias, getPeer, nameOf } from '../store/tables/peers.ts';
import { requireFact, requirePair, requirePeer } from '../store/tables/unknown-names.ts';
import { periodOf, validityOf } from '../store/tables/validity.ts';
import { requireSame, requireUnmerged } from './as-seen.ts';
import type { OwnDraft } from './draft.ts';
import { inheritedName } from './identity/names.ts';
import { standingOf } from './identity/standing.ts';
import { cardReplacement } from './ops/cards.ts';
import { endsBefore, requireSoundDates } from './ops/dating.ts';
import { rewording, statusChange } from './ops/facts.ts';
import { replacing } from './ops/new-facts.ts';
import { validityChange } from './ops/validity.ts';
import { anyText, cardProblems, checked, confidence, factText, invalid, labelText } from './validation.ts';

// A person's own edits, from the dashboard or the command line, compiled to the same changes as a patch.

type Input<Schema> = Omit<z.output<Schema>, 'reason'>;

const REFUSAL = 'Nothing was saved';

export function editDraft(changes: Change[], reason?: string): OwnDraft {
  return { type: 'edit', changes, reason: reason && redactSecrets(reason) };
}

/** Why a new fact of the pair cannot take the place of the one with this id. */
export function replacesProblem(pair: Pair, id: string, old: Fact | undefined): string | null {
  if (old?.status === 'active' && samePair(old, pair)) return null;
  const cause = old
    ? `is ${samePair(old, pair) ? old.status : 'about another subject or observer'}`
    : 'is no stored fact';
  return `replaces must name an active fact of the same subject and observer, and ${quoted(id)} ${cause}`;
}

function replaced(store: Store, pair: Pair, id: string): Fact | undefined {
  const old = getFact(store, id);
  const problem = replacesProblem(pair, id, old);
  if (problem) throw invalid(REFUSAL, [problem]);
  return old;
}

export function newFactChange(
  store: Store,
  edit: Input<typeof edits.newFactEditSchema> & { source?: string },
): NewFactChange {
  if (edit.exact) requireUnmerged(store, edit.peer);
  const pair = requirePair(store, edit);
  const old = edit.replaces ? replaced(store, pair, edit.replaces) : undefined;
  requireSoundDates(store, edit, old);
  const added: ChangeOf<'add_fact'> = {
    op: 'add_fact',
    fact_id: newId('fact'),
    ...pair,
    content: checked(factText, 'content', edit.content),
    kind: checked(labelText, 'kind', edit.kind),
    source: checked(labelText, 'source', edit.source ?? 'manual'),
    confidence: 1,
    status: 'active',
    evidence_message_ids: [],
    ...validityIn(edit),
  };
  return replacing(added, old);
}

/** The id of the fact that the change added, or of the one that made adding it needless. Empty if there is neither. */
export function storedFactId(store: Store, change: NewFactChange): string {
  const twins = factsStating(store, change, change.content);
  const isPast = ({ id }: Fact): boolean =>
    Boolean(change.valid_until) && validityOf(store, id).valid_until === change.valid_until;
  const added = twins.find(({ id }) => id === factsOf(change).heir);
  return (added ?? twins.find(isPast) ?? twins.find(({ status }) => status === 'active'))?.id ?? '';
}

export function factChanges(
  store: Store,
  id: string,
  { content, kind, base, base_kind, base_validity, ...dates }: Input<typeof edits.factEditSchema>,
): Change[] {
  const fact = requireFact(store, id);
  if (base_kind !== undefined && kind !== fact.kind)
    requireSame('The kind has changed since.', [base_kind], [fact.kind]);
  const seen = { ...fact, content: base ?? fact.content };
  const reworded = {
    ...rewording(seen, content === undefined ? fact.content : checked(factText, 'content', content)),
    kind: kind === undefined ? fact.kind : checked(labelText, 'kind', kind),
  };
  if (Object.keys(validityIn(dates)).length === 0) return [reworded];
  const redating = validityChange(store, seen, dates, base_validity);
  return content === undefined && kind === undefined ? [redating] : [reworded, redating];
}

/** None for a fact that has ended by then. */
export function endChanges(store: Store, { ids, valid_until, base = {} }: Input<typeof edits.endEditSchema>): Change[] {
  return [...new Set(ids)].flatMap((id) => {
    const fact = requireFact(store, id);
    const period = periodOf(store, id);
    if (period.phase === 'ended' && !endsBefore(store, valid_until, period.valid_until)) return [];
    const { content = fact.content, status = fact.status } = base[id] ?? {};
    return validityChange(store, { ...fact, content, status }, { valid_until: valid_until ?? store.now() });
  });
}

export function statusChanges(
  store: Store,
  { ids, status, base = {} }: Input<typeof edits.statusEditSchema>,
): ChangeOf<'set_fact_status'>[] {
  return ids.map((id) => {
    const fact = requireFact(store, id);
    const { content = fact.content, status: was = fact.status } = base[id] ?? {};
    // A fact that already has the status needs nothing, and must not get its old wording back.
    return statusChange(fact.status === status ? fact : { ...fact, content, status: was }, status);
  });
}

export function cardChange(store: Store, edit: Input<typeof edits.cardEditSchema>): Change {
  if (edit.exact) requireUnmerged(store, edit.peer);
  const pair = requirePair(store, edit);
  const change = cardReplacement(
    pair,
    edit.base ?? cardLines(store, pair),
    checked(anyText.array(), 'items', edit.items),
  );
  const problems = cardProblems(change, edit.allow_empty ?? false);
  if (problems.length > 0)
    throw invalid(
      REFUSAL,
      problems.map((problem) => `items ${problem}`),
    );
  return change;
}

export function aliasChange(
  store: Store,
  edit: Input<typeof edits.aliasEditSchema> & { source?: string; confidence?: number },
): Change {
  if (edit.exact) requireUnmerged(store, edit.peer);
  const current = getAlias(store, edit.alias);
  const alias = current?.alias ?? checked(labelText, 'alias', edit.alias);
  const target = requirePeer(store, edit.peer);
  if (alias !== target.id && getPeer(store, alias)) {
    throw invalid(REFUSAL, [
      `${quoted(alias)} is the id of another peer, which would hide the alias; merge the two peers instead`,
    ]);
  }
  const holder = getAlias(store, alias)?.peer_id ?? null;
  if (edit.base === null && holder !== null && holder !== target.id) {
    throw new MemdeskError(
      'conflict',
      `${quoted(alias)} is already an alias of ${nameOf(store, holder)}. Move it from there.`,
      { conflicts: [{ message: 'The alias is taken.', was: [], now: [holder] }] },
    );
  }
  return {
    op: 'move_alias',
    alias,
    from_peer_id: edit.base ?? holder,
    to_peer_id: target.id,
    source: edit.source === undefined ? (current?.source ?? 'manual') : checked(labelText, 'source', edit.source),
    confidence: checked(confidence, 'confidence', edit.confidence ?? 1),
    verified: edit.verified,
  };
}

export function aliasRemoval(store: Store, { alias, peer }: Input<typeof edits.aliasRemovalSchema>): Change {
  requireUnmerged(store, peer);
  return { op: 'remove_alias', alias, peer_id: requirePeer(store, peer).id };
}

export function peerChange(
  store: Store,
  name: string,
  { display_name, owner, base, exact }: Input<typeof edits.peerEditSchema>,
): Change {
  if (exact) requireUnmerged(store, name);
  const peer = requirePeer(store, name);
  if (base !== undefined && display_name !== peer.display_name)
    requireSame('The peer has been renamed since.', [base], [peer.display_name]);
  const renamed = display_name === undefined ? undefined : checked(labelText, 'display_name', display_name);
  return { op: 'edit_peer', peer_id: peer.id, display_name: renamed, owner };
}

export function mergeChange(from_peer_id: string, to_peer_id: string): Change {
  if (from_peer_id === to_peer_id) throw invalid(REFUSAL, ['a peer cannot be merged into itself; choose another']);
  return { op: 'merge_peers', from_peer_id, to_peer_id, keep_source_alias: true, source: 'manual' };
}

/** A merge that a person asked for. */
export function mergeKeepingName(store: Store, from: string, to: string): Change[] {
  const merged = standingOf(store, requirePeer(store, from));
  const kept = standingOf(store, requirePeer(store, to));
  const merge = mergeChange(merged.peer.id, kept.peer.id);
  const display_name = inheritedName(merged, kept);
  return display_name === null ? [merge] : [{ op: 'edit_peer', peer_id: kept.peer.id, display_name }, merge];
}
