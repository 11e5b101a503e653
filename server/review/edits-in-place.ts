import type { z } from 'zod';
import type { Change, ChangeOf } from '../../shared/changes/changes.ts';
import { MemdeskError } from '../../shared/errors.ts';
import type * as edits from '../../shared/schemas/edits.ts';
import type { Pair } from '../../shared/schemas/rows.ts';
import { redactSecrets } from '../../shared/text/secrets.ts';
import { quoted } from '../../shared/text/text.ts';
import { factsStating } from '../recall/similar.ts';
import { newId } from '../store/ids.ts';
import type { Store } from '../store/store.ts';
import { cardLines } from '../store/tables/cards.ts';
import { getAlias, getPeer, nameOf } from '../store/tables/peers.ts';
import { requireFact, requirePair, requirePeer } from '../store/tables/unknown-names.ts';
import { requireSame, requireUnmerged } from './as-seen.ts';
import type { OwnDraft } from './draft.ts';
import { inheritedName } from './identity/names.ts';
import { standingOf } from './identity/standing.ts';
import { cardReplacement } from './ops/cards.ts';
import { stateOf, statusChange } from './ops/facts.ts';
import { anyText, cardProblems, checked, confidence, factText, invalid, labelText } from './validation.ts';

// A person's own edits, from the dashboard or the command line, compiled to the same changes as a patch.

type Input<Schema> = Omit<z.output<Schema>, 'reason'>;

const REFUSAL = 'Nothing was saved';

export function editDraft(changes: Change[], reason?: string): OwnDraft {
  return { type: 'edit', changes, reason: reason && redactSecrets(reason) };
}

export function newFactChange(
  store: Store,
  edit: Input<typeof edits.newFactEditSchema> & { source?: string },
): ChangeOf<'add_fact'> {
  if (edit.exact) requireUnmerged(store, edit.peer);
  return {
    op: 'add_fact',
    fact_id: newId('fact'),
    ...requirePair(store, edit),
    content: checked(factText, 'content', edit.content),
    kind: checked(labelText, 'kind', edit.kind),
    source: checked(labelText, 'source', edit.source ?? 'manual'),
    confidence: 1,
    status: 'active',
    evidence_message_ids: [],
  };
}

/** The id of the active fact that makes this statement: the one just added, or the one that made adding it needless. */
export function activeFactId(store: Store, fact: Pair & { content: string }): string {
  return factsStating(store, fact, fact.content).find(({ status }) => status === 'active')?.id ?? '';
}

export function factChange(
  store: Store,
  id: string,
  { content, kind, base, base_kind }: Input<typeof edits.factEditSchema>,
): Change {
  const fact = requireFact(store, id);
  if (base_kind !== undefined && kind !== fact.kind)
    requireSame('The kind has changed since.', [base_kind], [fact.kind]);
  return {
    op: 'edit_fact',
    fact_id: id,
    subject_peer_id: fact.subject_peer_id,
    observer_peer_id: fact.observer_peer_id,
    base: { ...stateOf(fact), content: base ?? fact.content },
    content: content === undefined ? fact.content : checked(factText, 'content', content),
    kind: kind === undefined ? fact.kind : checked(labelText, 'kind', kind),
  };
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
