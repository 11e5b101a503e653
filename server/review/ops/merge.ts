import type { ChangeOf } from '../../../shared/changes/changes.ts';
import { endOf, startOf } from '../../../shared/dates.ts';
import type { MergePreview } from '../../../shared/schemas/proposals.ts';
import { type Fact, isLive, type Pair, pairOf, samePair } from '../../../shared/schemas/rows.ts';
import { isRepoShare } from '../../../shared/schemas/sharing.ts';
import type { Validity } from '../../../shared/schemas/validity.ts';
import { sameLines, statementForm } from '../../../shared/text/text.ts';
import { factsStating } from '../../recall/similar.ts';
import type { Journal } from '../../store/ledger/journal.ts';
import { getRow, keyOf } from '../../store/rows.ts';
import type { Store } from '../../store/store.ts';
import { type CardKey, cardsNaming, getCard } from '../../store/tables/cards.ts';
import { countFactsNaming, liveFactsOf, pairsNaming } from '../../store/tables/facts.ts';
import { grantsOf } from '../../store/tables/grants.ts';
import { countMessagesBy } from '../../store/tables/messages.ts';
import { aliasesOf, getPeer, marksOf, resolvePeer } from '../../store/tables/peers.ts';
import { membershipsOf } from '../../store/tables/sessions.ts';
import { periodOf, validityOf, zoneOf } from '../../store/tables/validity.ts';
import { pairsShowing, writeAlias } from './aliases.ts';
import { withLines, writeCard } from './cards.ts';
import { setValidity } from './dating.ts';
import { joins } from './effects.ts';
import { setStatus } from './facts.ts';
import { grant } from './grants.ts';
import { type Rules, unchanged } from './rules.ts';
import { moveSharing } from './sharing.ts';
import { overlap } from './spells.ts';

type Merge = ChangeOf<'merge_peers'>;
type Peers = Pick<Merge, 'from_peer_id' | 'to_peer_id'>;

function afterMerge(pair: Pair, { from_peer_id, to_peer_id }: Peers): Pair {
  const renamed = (id: string): string => (id === from_peer_id ? to_peer_id : id);
  return { subject_peer_id: renamed(pair.subject_peer_id), observer_peer_id: renamed(pair.observer_peer_id) };
}

export function previewMerge(store: Store, { from_peer_id: id }: Pick<Merge, 'from_peer_id'>): MergePreview {
  return {
    aliases: aliasesOf(store, id).map(({ alias }) => alias),
    messages: countMessagesBy(store, id),
    sessions: membershipsOf(store, id).length,
    facts: countFactsNaming(store, id),
    card_lines: cardsNaming(store, id).reduce((lines, card) => lines + card.items.length, 0),
  };
}

/** A stay that is to come is not the one that holds now, although that has no end yet. */
function areOneSpell(store: Store, one: Fact, other: Fact): boolean {
  return periodOf(store, one.id).phase === periodOf(store, other.id).phase && overlap(store, one.id, other.id);
}

/** The earliest start and the latest end that were stated, and any pin. */
function validityOfBoth(store: Store, facts: [Fact, Fact]): Validity {
  const [zone, both] = [zoneOf(store), facts.map(({ id }) => validityOf(store, id))];
  const starts = both.flatMap(({ valid_from }) => valid_from ?? []).sort((a, b) => startOf(zone, a) - startOf(zone, b));
  const ends = both.flatMap(({ valid_until }) => valid_until ?? []).sort((a, b) => endOf(zone, b) - endOf(zone, a));
  return { valid_from: starts[0] ?? null, valid_until: ends[0] ?? null, pinned: both.some(({ pinned }) => pinned) };
}

/** Of two facts that make one statement, the active one stays, with the evidence, dates and pin of both. */
function fold(journal: Journal, resident: Fact, arriving: Fact): Fact {
  const [kept, folded] =
    resident.status === 'candidate' && arriving.status === 'active' ? [arriving, resident] : [resident, arriving];
  const evidence = [...new Set([...kept.evidence_message_ids, ...folded.evidence_message_ids])];
  setStatus(journal, folded.id, 'superseded');
  setValidity(journal, kept.id, validityOfBoth(journal.store, [kept, folded]));
  grant(
    journal,
    kept.id,
    grantsOf(journal.store, folded.id).filter((share) => !isRepoShare(share)),
  );
  if (evidence.length > kept.evidence_message_ids.length) {
    journal.update('facts', [kept.id], { evidence_json: JSON.stringify(evidence) });
  }
  return { ...kept, evidence_message_ids: evidence };
}

/** Facts that would meet an equal one in the peer that they move to. */
export function countDuplicateFacts(store: Store, merge: Peers): number {
  return pairsNaming(store, merge.from_peer_id).reduce((count, pair) => {
    const arriving = liveFactsOf(store, pair);
    const isKnown = (fact: Fact): boolean =>
      factsStating(store, afterMerge(pair, merge), fact.content).some(
        (twin) => isLive(twin.status) && areOneSpell(store, twin, fact),
      );
    return count + arriving.filter(isKnown).length;
  }, 0);
}

function byStatement(facts: Fact[]): Map<string, Fact[]> {
  const groups = new Map<string, Fact[]>();
  for (const fact of facts) {
    const statement = statementForm(fact.content);
    if (!groups.get(statement)?.push(fact)) groups.set(statement, [fact]);
  }
  return groups;
}

/** Folds each of these facts, given with the pair that it is about to join, with an equal one that is there. */
export function foldInto(journal: Journal, arrivals: readonly Fact[]): void {
  const byPair = new Map<string, Map<string, Fact[]>>();
  for (const arriving of arrivals.filter(({ status }) => isLive(status))) {
    const pair = JSON.stringify(pairOf(arriving));
    const residents = byPair.get(pair) ?? byStatement(liveFactsOf(journal.store, arriving));
    byPair.set(pair, residents);
    const spells = residents.get(statementForm(arriving.content)) ?? [];
    const resident = spells.findLast((spell) => areOneSpell(journal.store, spell, arriving));
    if (resident) spells[spells.indexOf(resident)] = fold(journal, resident, arriving);
  }
}

function moveFacts(journal: Journal, merge: Merge): void {
  const moving = pairsNaming(journal.store, merge.from_peer_id).flatMap((pair) => liveFactsOf(journal.store, pair));
  foldInto(
    journal,
    moving.map((fact) => ({ ...fact, ...afterMerge(fact, merge) })),
  );
  journal.repoint('facts', 'subject_peer_id', merge.from_peer_id, merge.to_peer_id);
  journal.repoint('facts', 'observer_peer_id', merge.from_peer_id, merge.to_peer_id);
}

function combineCards(journal: Journal, merge: Merge): void {
  for (const { subject_peer_id, observer_peer_id, scope, scope_id, items } of cardsNaming(
    journal.store,
    merge.from_peer_id,
  )) {
    const from: CardKey = { subject_peer_id, observer_peer_id, scope, scope_id };
    const to: CardKey = { ...from, ...afterMerge(from, merge) };
    const resident = getCard(journal.store, to)?.items ?? [];
    const combined = withLines(resident, items);
    if (!sameLines(combined, resident)) writeCard(journal, to, combined);
    journal.remove('cards', keyOf('cards', { ...from }));
  }
}

function moveMemberships(journal: Journal, { from_peer_id, to_peer_id }: Merge): void {
  for (const membership of membershipsOf(journal.store, from_peer_id)) {
    journal.remove('session_peers', [membership.session_id, from_peer_id]);
    if (getRow(journal.store, 'session_peers', [membership.session_id, to_peer_id])) continue;
    journal.insert('session_peers', { ...membership, peer_id: to_peer_id });
  }
}

function merge(journal: Journal, change: Merge): void {
  const { from_peer_id: from, to_peer_id: to } = change;
  for (const { alias } of aliasesOf(journal.store, from)) journal.update('peer_aliases', [alias], { peer_id: to });
  moveFacts(journal, change);
  combineCards(journal, change);
  moveSharing(journal, from, to);
  if (change.keep_source_alias) {
    writeAlias(journal, { alias: from, peer_id: to, source: change.source, confidence: 1, verified: 1 });
  }
  moveMemberships(journal, change);
  journal.repoint('desk_summary_observers', 'observer_peer_id', from, to);
  // The rest can be a great many rows, and no preview shows any of them.
  if (journal.isRehearsal) return;
  journal.repoint('messages', 'peer_id', from, to);
  journal.repoint('desk_windows', 'observer_peer_id', from, to);
  journal.repoint('desk_distinct_peers', 'peer_id', from, to);
  journal.repoint('desk_distinct_peers', 'other_peer_id', from, to);
  if (marksOf(journal.store, from).owner) journal.upsert('desk_peer_marks', { peer_id: to, owner: 1 });
  journal.remove('desk_peer_marks', [from]);
  journal.remove('peers', [from]);
}

export const mergePeers: Rules<Merge> = {
  plan(store, change) {
    const isDone =
      !getPeer(store, change.from_peer_id) && resolvePeer(store, change.from_peer_id)?.id === change.to_peer_id;
    return isDone ? null : (journal) => merge(journal, change);
  },
  conflict: () => null,
  rebase: (_store, change) => (change.from_peer_id === change.to_peer_id ? null : change),
  pairs(store, change) {
    const moving = pairsNaming(store, change.from_peer_id).map((pair) => afterMerge(pair, change));
    const showing = pairsShowing(store, change.to_peer_id).filter(
      (pair) => pair.observer_peer_id !== change.from_peer_id,
    );
    return [...moving, ...showing.filter((pair) => !moving.some((other) => samePair(pair, other)))];
  },
  gist: ({ from_peer_id, to_peer_id }) => ({ target: from_peer_id, text: `${from_peer_id} is ${to_peer_id}` }),
  amend: unchanged,
  upToDate: unchanged,
  title: (_store, { from_peer_id, to_peer_id }, name) => `Merge ${name(from_peer_id)} into ${name(to_peer_id)}`,
  checkInput: () => ({ texts: [] }),
  isLowRisk: () => false,
  effects: ({ from_peer_id, to_peer_id }) => [joins(from_peer_id, to_peer_id)],
  newReaders: () => [],
  reaches: () => true,
};
