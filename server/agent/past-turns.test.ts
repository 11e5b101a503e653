import { expect, test } from 'vitest';
import { forgetRequestSchema } from '../../shared/schemas/forget.ts';
import type { Injection } from '../../shared/schemas/injections.ts';
import { browseInjections, viewCarried } from '../browse/injections.ts';
import { REVIEWER } from '../review/draft.ts';
import { forget } from '../review/forget/forget.ts';
import { Chat } from '../testing/chat.ts';
import { Desk } from '../testing/desk.ts';

const turnsOf = ({ store }: Desk, reply?: string): Injection[] => browseInjections(store, { limit: -1, reply }).items;
const exchanges = (desk: Desk): unknown[] =>
  turnsOf(desk)
    .map(({ query, reply }) => [query, reply?.content])
    .reverse();

async function talk(chat: Chat, said: string, reply: string, afresh = false): Promise<string> {
  const text = await chat.recall(said, afresh);
  await chat.turn(said, reply);
  return text;
}

test('a turn that only says yes gets no memory, and is found by its reply with what the agent still had', async () => {
  const desk = new Desk();
  desk.fact('bees', 'Keeps bees');
  const chat = new Chat(desk);
  await talk(chat, 'Plan my week', 'Shall I add a hobby?');
  expect(await talk(chat, 'Yes', 'Inspect the hives on Friday.')).toBe('');
  const [turn] = turnsOf(desk, 'hives on Friday');
  expect(turn).toMatchObject({ query: 'Yes', text: '', whole: false });
  expect(viewCarried(desk.store, turn?.id ?? '').lines).toMatchObject([{ fact_id: 'bees' }]);

  await talk(chat, 'ok', 'Where were we?', true);
  expect(viewCarried(desk.store, turnsOf(desk)[0]?.id ?? '').lines).toEqual([]);
});

test('such a turn is logged even if Hermes asks for no recall, and takes no interrupted turn’s place', async () => {
  const desk = new Desk();
  const chat = new Chat(desk);
  await chat.recall('Book a table');
  await chat.turn('thanks', 'You are welcome.');
  expect(exchanges(desk)).toEqual([
    ['Book a table', undefined],
    ['thanks', 'You are welcome.'],
  ]);
});

test('a reply that is stored after the next turn has begun goes to its own turn', async () => {
  const desk = new Desk();
  const chat = new Chat(desk);
  await chat.recall('Book a table');
  await chat.recall('yes');
  await chat.turn('Book a table', 'For two?');
  await chat.turn('yes', 'Booked.');
  expect(exchanges(desk)).toEqual([
    ['Book a table', 'For two?'],
    ['yes', 'Booked.'],
  ]);
});

test('a group’s turn is logged as having got no memory, and a recall with no message is no turn', async () => {
  const desk = new Desk();
  const chat = new Chat(desk, { chat_type: 'group', chat_id: '9' });
  await talk(chat, 'Who keeps bees?', 'I do not know.');
  await chat.recall('', true);
  await chat.send('end');
  expect(turnsOf(desk)).toMatchObject([{ query: 'Who keeps bees?', text: '', whole: true }]);
});

test('forgetting a bare yes takes its turn out of the log, and leaves another session’s', async () => {
  const desk = new Desk();
  const [chat, other] = [new Chat(desk), new Chat(desk)];
  await chat.recall('yes');
  const [message] = await chat.turn('yes', 'Booked.');
  await talk(other, 'yes', 'Cancelled.');
  await forget(desk.store, forgetRequestSchema.parse({ message }), REVIEWER);
  expect(exchanges(desk)).toEqual([['yes', 'Cancelled.']]);
});
