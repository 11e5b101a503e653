import type { ChangeOf } from '../../../shared/changes/changes.ts';
import type { Conflict } from '../../../shared/schemas/errors.ts';
import type { Alias, Pair } from '../../../shared/schemas/rows.ts';
import { shorten } from '../../../shared/text/text.ts';
import type { Journal } from '../../store/ledger/journal.ts';
import type { Store } from '../../store/store.ts';
import { pairsNaming } from '../../store/tables/facts.ts';
import { allPeers, getAlias, nameOf } from '../../store/tables/peers.ts';
import { joins } from './effects.ts';
import { type Rules, unchanged } from './rules.ts';

type AliasChange = ChangeOf<'move_alias'>;

export function writeAlias(journal: Journal, alias: Omit<Alias, 'created_at'>): void {
  journal.upsert('peer_aliases', alias, { created_at: journal.store.now() });
}

/** The pairs whose identity block names this peer: those that remember it, or else one for each agent. */
export function pairsShowing(store: Store, peerId: string): Pair[] {
  const pairs = pairsNaming(store, peerId).filter((pair) => pair.subject_peer_id === peerId);
  if (pairs.length > 0) return pairs;
  const agents = allPeers(store).filter((peer) => peer.kind === 'ai' && peer.id !== peerId);
  return agents.map((agent) => ({ subject_peer_id: peerId, observer_peer_id: agent.id }));
}

function isDone(current: Alias | undefined, change: AliasChange): boolean {
  if (current?.peer_id !== change.to_peer_id) return false;
  // A move is done once the alias is there, whoever moved it. An update in place has to match in full.
  if (change.from_peer_id !== change.to_peer_id) return Boolean(current.verified) || !change.verified;
  return (
    Boolean(current.verified) === change.verified &&
    current.confidence === change.confidence &&
    current.source === change.source
  );
}

function movedFrom(store: Store, alias: string, expected: string | null): Conflict | null {
  const holder = getAlias(store, alias)?.peer_id ?? null;
  if (holder === expected) return null;
  const lines = (peerId: string | null): string[] => (peerId ? [`${alias} is ${nameOf(store, peerId)}`] : []);
  return { message: 'The alias has moved since.', was: lines(expected), now: lines(holder) };
}

export const moveAlias: Rules<AliasChange> = {
  plan(store, change) {
    const { alias, to_peer_id, source, confidence, verified } = change;
    if (isDone(getAlias(store, alias), change)) return null;
    return (journal) =>
      writeAlias(journal, { alias, peer_id: to_peer_id, source, confidence, verified: Number(verified) });
  },
  conflict: (store, { alias, from_peer_id }) => movedFrom(store, alias, from_peer_id),
  rebase: (store, change) => ({ ...change, from_peer_id: getAlias(store, change.alias)?.peer_id ?? null }),
  pairs: (store, { from_peer_id, to_peer_id }) => [
    ...pairsShowing(store, to_peer_id),
    ...(from_peer_id ? pairsShowing(store, from_peer_id) : []),
  ],
  gist: ({ alias, to_peer_id }) => ({ target: alias, text: `${alias} is ${to_peer_id}` }),
  amend: unchanged,
  upToDate: unchanged,
  title(_store, { alias, from_peer_id, to_peer_id }, name) {
    if (from_peer_id === to_peer_id) return `Update ${shorten(alias, 40)} of ${name(to_peer_id)}`;
    return `${from_peer_id === null ? 'Add' : 'Move'} ${shorten(alias, 40)} to ${name(to_peer_id)}`;
  },
  checkInput: (_store, { alias }) => ({ texts: [alias] }),
  isLowRisk: () => false,
  effects: ({ from_peer_id, to_peer_id }) => (from_peer_id === null ? [] : [joins(from_peer_id, to_peer_id)]),
  newReaders: () => [],
  reaches: () => true,
};

export const removeAlias: Rules<ChangeOf<'remove_alias'>> = {
  plan: (store, { alias }) => (getAlias(store, alias) ? (journal) => journal.remove('peer_aliases', [alias]) : null),
  conflict: (store, { alias, peer_id }) => (getAlias(store, alias) ? movedFrom(store, alias, peer_id) : null),
  // Once it is someone else's, removing it is another decision.
  rebase: () => null,
  pairs: (store, { peer_id }) => pairsShowing(store, peer_id),
  gist: ({ alias, peer_id }) => ({ target: alias, text: `${alias} is not ${peer_id}` }),
  amend: unchanged,
  upToDate: unchanged,
  title: (_store, { alias, peer_id }, name) => `Remove ${shorten(alias, 40)} from ${name(peer_id)}`,
  checkInput: () => ({ texts: [] }),
  isLowRisk: () => false,
  effects: () => [],
  newReaders: () => [],
  reaches: () => true,
};
