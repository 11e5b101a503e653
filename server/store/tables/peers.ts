import type { Page, PageQuery } from '../../../shared/schemas/paging.ts';
import { type Alias, type Names, type Peer, withId } from '../../../shared/schemas/rows.ts';
import { cached } from '../cached.ts';
import { ANY_OF, hasWords, listPage } from '../query.ts';
import type { Store } from '../store.ts';

export function getPeer(store: Store, id: string): Peer | undefined {
  return store.get<Peer>('SELECT * FROM peers WHERE id = ?', id);
}

export function peerExists(store: Store, id: string): boolean {
  return store.number('SELECT 1 FROM peers WHERE id = ?', id) > 0;
}

export function getAlias(store: Store, alias: string): Alias | undefined {
  return store.get<Alias>('SELECT * FROM peer_aliases WHERE alias = ?', alias);
}

/** An id wins over an alias with the same text. */
export function resolvePeer(store: Store, idOrAlias: string): Peer | undefined {
  const peer = getPeer(store, idOrAlias);
  if (peer) return peer;
  const alias = getAlias(store, idOrAlias);
  return alias && getPeer(store, alias.peer_id);
}

export function nameOf(store: Store, peerId: string): string {
  return getPeer(store, peerId)?.display_name ?? peerId;
}

/** The peers whose display name is another's too. */
export const namesakeIds = cached('any write', (store): string[] =>
  store.column<string>(
    `SELECT id FROM peers WHERE display_name COLLATE NOCASE IN
       (SELECT display_name FROM peers GROUP BY display_name COLLATE NOCASE HAVING count(*) > 1) ORDER BY id`,
  ),
);

/** For a choice among peers, where a name alone may stand for two. */
export function distinctName(store: Store, { id, display_name }: Pick<Peer, 'id' | 'display_name'>): string {
  return namesakeIds(store).includes(id) ? withId(display_name, id) : display_name;
}

export function namesOf(store: Store, peerIds: Iterable<string>): Names {
  const ids = JSON.stringify([...new Set(peerIds)]);
  const peers = store.all<Peer>(`SELECT * FROM peers WHERE id IN (${ANY_OF})`, ids);
  return Object.fromEntries(peers.map((peer) => [peer.id, peer.display_name]));
}

export function allPeers(store: Store): Peer[] {
  return store.all<Peer>('SELECT * FROM peers ORDER BY display_name COLLATE NOCASE, id');
}

export function allAgents(store: Store): Peer[] {
  return allPeers(store).filter(({ kind }) => kind === 'ai');
}

export function listAliases(
  store: Store,
  filter: { peer_id?: string | undefined; q?: string | undefined },
  page: PageQuery,
): Page<Alias> {
  const where = { 'peer_id = ?': filter.peer_id, ...hasWords(['alias'], filter.q) };
  return listPage<Alias>(store, { from: 'peer_aliases', where, orderBy: ['alias'] }, page);
}

export function marksOf(store: Store, peerId: string): { owner: boolean; settled: boolean } {
  const row = store.get<{ owner: number; settled: number }>('SELECT * FROM desk_peer_marks WHERE peer_id = ?', peerId);
  return { owner: Boolean(row?.owner), settled: Boolean(row?.settled) };
}

export function ownerIds(store: Store): string[] {
  return store.column<string>('SELECT id FROM desk_peer_marks JOIN peers ON id = peer_id WHERE owner');
}

/** The peers that a person has said this one is not. */
export function distinctFrom(store: Store, peerId: string): string[] {
  return store.column<string>(
    `SELECT other_peer_id FROM desk_distinct_peers WHERE peer_id = @peerId
     UNION SELECT peer_id FROM desk_distinct_peers WHERE other_peer_id = @peerId`,
    { peerId },
  );
}

/** Verified ones first. */
export function aliasesOf(store: Store, peerId: string): Alias[] {
  return store.all<Alias>('SELECT * FROM peer_aliases WHERE peer_id = ? ORDER BY verified DESC, alias', peerId);
}

export function allAliases(store: Store): Alias[] {
  return store.all<Alias>('SELECT * FROM peer_aliases ORDER BY alias');
}

/** Capture's append of a peer that it has not seen before. */
export function appendPeer(store: Store, peer: Pick<Peer, 'id' | 'display_name' | 'kind'>): void {
  store.run(
    'INSERT INTO peers (id, display_name, kind, created_at) VALUES (?, ?, ?, ?)',
    peer.id,
    peer.display_name,
    peer.kind,
    store.now(),
  );
}

export function appendAlias(store: Store, alias: Pick<Alias, 'alias' | 'peer_id' | 'source' | 'verified'>): void {
  store.run(
    `INSERT INTO peer_aliases (alias, peer_id, source, verified, created_at)
     VALUES (@alias, @peer_id, @source, @verified, @now)`,
    { ...alias, now: store.now() },
  );
}
