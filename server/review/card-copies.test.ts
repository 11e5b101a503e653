import { expect, test } from 'vitest';
import { apiOf } from '../testing/api.ts';
import { Desk } from '../testing/desk.ts';

const CARD = ['Ada lives in Ghent', 'Ada keeps bees', 'Cellist'];

test.each([
  ['/api/facts/end', { ids: ['home', 'bees'] }],
  ['/api/facts/status', { ids: ['home', 'bees'], status: 'retracted' }],
  ['/api/facts', { peer: 'ada', observer: 'sage', content: 'Ada lives in Porto', replaces: 'home' }],
])('%s takes a line off the card only when asked, and only if no other fact says it', async (url, body) => {
  const desk = new Desk();
  desk.fact('home', 'Ada lives in Ghent');
  for (const id of ['bees', 'twin']) desk.fact(id, 'Ada keeps bees');
  desk.setCard(CARD);
  const api = await apiOf(desk.store);
  for (const with_card of [undefined, true]) {
    const { history_id } = (await api('POST', url, { ...body, with_card })).json<{ history_id: string }>();
    expect(desk.card()).toEqual(with_card ? CARD.slice(1) : CARD);
    desk.undo(history_id);
    expect(desk.card()).toEqual(CARD);
  }
});
