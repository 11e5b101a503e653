import { expect, test } from 'vitest';
import { Desk } from '../../testing/desk.ts';
import { appendMessage, countMessages } from './messages.ts';

function totalsOf({ store }: Desk): number[] {
  return [{}, { peer_id: 'ada' }, { session_id: 'chat' }, { peer_id: 'ada', session_id: 'chat' }].map((filter) =>
    countMessages(store, filter),
  );
}

test('message totals follow what another program appends, erases and merges', () => {
  const desk = new Desk();
  const first = desk.say('ada', 'Morning');
  expect(totalsOf(desk)).toEqual([1, 1, 1, 1]);
  desk.say('ben', 'Hello');
  desk.say('ada', 'Elsewhere', { session: 'other' });
  expect(totalsOf(desk)).toEqual([3, 2, 2, 1]);
  desk.other.prepare('DELETE FROM messages WHERE id = ?').run(first);
  expect(totalsOf(desk)).toEqual([2, 1, 1, 0]);
  desk.other.exec(`UPDATE messages SET peer_id = 'ada' WHERE peer_id = 'ben'; DELETE FROM peers WHERE id = 'ben'`);
  expect(totalsOf(desk)).toEqual([2, 2, 1, 1]);
});

test('a message that was rolled back is in no total', () => {
  const desk = new Desk();
  desk.say('ada', 'Morning');
  const rehearsed = desk.store.writeIfFree(() => {
    appendMessage(desk.store, { session_id: 'chat', peer_id: 'ada', role: 'user', content: 'Never sent' });
    return totalsOf(desk);
  }, 'rehearse');
  expect(rehearsed).toEqual([2, 2, 2, 2]);
  expect(totalsOf(desk)).toEqual([1, 1, 1, 1]);
});
