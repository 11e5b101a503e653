import { expect, test } from 'vitest';
import { apiOf } from '../testing/api.ts';
import { Desk, patch } from '../testing/desk.ts';

const NAME = 'Zoë Großmann İzmir Ελένη Ёлка 京都';

async function searchable(): Promise<(list: string, q: string) => Promise<number>> {
  const desk = new Desk().peer('z', NAME).alias(`irc:${NAME}`, 'z');
  const id = desk.say('ada', NAME);
  desk.other.prepare('UPDATE sessions SET title = ?').run(NAME);
  // As the Python package writes a card.
  const escaped = JSON.stringify([NAME]).replace(
    /\P{ASCII}/gu,
    (one) => `\\u${one.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  desk.insert('cards', { subject_peer_id: 'ben', observer_peer_id: 'sage', content_json: escaped });
  const summary = { scope: 'session', scope_id: 'chat', covered_from_message_id: id, covered_to_message_id: id };
  desk.insert('summaries', { id: 's', ...summary, content: NAME });
  desk.approve(desk.propose(patch('consolidation', { new_facts: [{ content: NAME }] })).id);
  const call = await apiOf(desk.store);
  return async (list, q) => {
    const reply = await call('GET', `/api/${list}q=${encodeURIComponent(q)}`);
    return reply.json<{ items: unknown[] }>().items.length;
  };
}

const LISTS = ['peers?', 'aliases?', 'sessions?', 'cards?', 'summaries?', 'history?', 'search?', 'search?in=messages&'];
const QUERIES = ['zoe', 'ZOË', 'Zoe\u0308', 'GROSSMANN', 'izmir', 'ΕΛΕΝΗ', 'елка', '京都', 'ｚｏｅ', ' großmann  zoë '];

test.each(LISTS)('/api/%s matches in any case, with or without accents, and in any order', async (list) => {
  const count = await searchable();
  for (const q of QUERIES) expect(await count(list, q), q).toBe(1);
  for (const q of ['zoltan', '%', 'z_e']) expect(await count(list, q), q).toBe(0);
});
