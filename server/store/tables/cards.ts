import type { Page, PageQuery } from '../../../shared/schemas/paging.ts';
import type { Card, Pair } from '../../../shared/schemas/rows.ts';
import { parseStored } from '../../../shared/text/parse-stored.ts';
import { hasWords, listPage, mapPage } from '../query.ts';
import type { Store } from '../store.ts';

export type CardRow = Omit<Card, 'items' | 'damaged'> & { content_json: string };
export type CardKey = Pick<Card, 'subject_peer_id' | 'observer_peer_id' | 'scope' | 'scope_id'>;

export function cardKey({ subject_peer_id, observer_peer_id }: Pair): CardKey {
  return { subject_peer_id, observer_peer_id, scope: 'global', scope_id: '' };
}

/** A damaged card keeps whichever of its lines are text. */
export function readCardLines(contentJson: string): Pick<Card, 'items' | 'damaged'> {
  const content = parseStored(contentJson);
  const items = Array.isArray(content) ? content.filter((item) => typeof item === 'string') : [];
  const isSound = Array.isArray(content) && items.length === content.length;
  return isSound ? { items } : { items, damaged: 'Its content is not a JSON list of lines.' };
}

export function toCard({ content_json, ...row }: CardRow): Card {
  return { ...row, ...readCardLines(content_json) };
}

export function getCard(store: Store, key: CardKey): Card | undefined {
  const row = store.get<CardRow>(
    `SELECT * FROM cards WHERE subject_peer_id = @subject_peer_id AND observer_peer_id = @observer_peer_id
       AND scope = @scope AND scope_id = @scope_id`,
    key,
  );
  return row && toCard(row);
}

/** Decoded, since the Python package escapes every letter outside ASCII. */
const LINES = `iif(json_valid(content_json), (SELECT group_concat(atom, ' ') FROM json_each(content_json)), content_json)`;

export function listCards(
  store: Store,
  filter: Partial<Pair> & { q?: string | undefined },
  page: PageQuery,
): Page<Card> {
  const where = {
    'subject_peer_id = ?': filter.subject_peer_id,
    'observer_peer_id = ?': filter.observer_peer_id,
    ...hasWords([LINES], filter.q),
  };
  const orderBy = ['updated_at DESC', 'subject_peer_id', 'observer_peer_id', 'scope', 'scope_id'];
  return mapPage(listPage<CardRow>(store, { from: 'cards', where, orderBy }, page), toCard);
}

export function cardLines(store: Store, pair: Pair): string[] {
  return getCard(store, cardKey(pair))?.items ?? [];
}

export function cardsNaming(store: Store, peerId: string): Card[] {
  return store.all<CardRow>('SELECT * FROM cards WHERE ? IN (subject_peer_id, observer_peer_id)', peerId).map(toCard);
}
