import { expect, test } from 'vitest';
import { changeSettings } from '../review/settings.ts';
import { Chat } from '../testing/chat.ts';
import { Desk } from '../testing/desk.ts';

const JOB = { platform: 'cron', user_id: null, session_id: 'cron_3fa85f64b2c1_20260310_030000' };

function deskWithSecret(): Desk {
  const desk = new Desk().alias('cli:default', 'ada', true);
  desk.fact('private', 'Takes lithium daily');
  return desk;
}

async function toldTo(chat: Chat): Promise<boolean[]> {
  const replies = [
    await chat.recall('Who takes lithium?'),
    await chat.tool('memory_search', { query: 'lithium' }),
    await chat.tool('memory_build_card_review_packet'),
  ];
  return replies.map((reply) => JSON.stringify(reply).includes('Takes lithium daily'));
}

test('a scheduled job that reports to no chat is the owner', async () => {
  expect(await toldTo(new Chat(deskWithSecret(), { ...JOB, delivery: 'local' }))).toEqual([true, true, true]);
});

test.each([
  JOB,
  { ...JOB, delivery: 'telegram' },
  { platform: 'cli', user_id: null, agent_context: 'cron' },
  { platform: 'telegram', user_id: '1', agent_context: 'cron' },
  { platform: 'subagent', user_id: null },
  { platform: 'telegram', user_id: null, agent_context: 'subagent', chat_type: 'group' },
  { platform: 'telegram', user_id: null, agent_context: 'flush' },
])('unattended work whose words may reach a group is told no private memory: %j', async (conversation) => {
  expect(await toldTo(new Chat(deskWithSecret(), conversation))).toEqual([false, false, false]);
});

test('a refused job is told how the owner can trust it, and trusting it opens no other job', async () => {
  const desk = deskWithSecret();
  const chat = new Chat(desk, JOB);
  expect((await chat.tool('memory_get_card')).error).toMatch(/scheduled job.*jobs\.trusted/s);
  changeSettings(desk.store, { 'jobs.trusted': '0badc0ffee00, 3fa85f64b2c1' });
  expect(await toldTo(chat)).toEqual([true, true, true]);
  const other = new Chat(desk, { ...JOB, session_id: 'cron_3fa85f64b2c1ff_20260310_030000' });
  expect(await toldTo(other)).toEqual([false, false, false]);
});
