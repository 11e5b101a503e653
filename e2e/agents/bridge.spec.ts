import { join } from 'node:path';
import { expect } from '@playwright/test';
import { test } from '../support/fixtures.ts';
import { HOUSEHOLD } from '../support/household.ts';

function turnsOf(session_id: string, count: number): string {
  const conversation = { session_id, agent: 'pip' };
  const turn = (id: number): object => ({
    id,
    method: 'capture',
    conversation,
    turn_id: `${session_id} ${id}`,
    user: `Turn ${id}`,
    assistant: 'Noted',
    deadline_ms: 60_000,
  });
  return Array.from({ length: count }, (_, id) => `${JSON.stringify(turn(id))}\n`).join('');
}

test('four bridges that create a store together lose no turn, and keep each conversation in order', async ({
  memdesk,
  sandbox,
}) => {
  const db = join(sandbox.folder, 'new.sqlite');
  const replies = await Promise.all(
    ['a', 'b', 'c', 'd'].map((session) => memdesk.output(['bridge', '--db', db], { input: turnsOf(session, 25) })),
  );
  expect(replies.join()).not.toContain('"error"');
  expect(await memdesk.json(['status', '--db', db])).toMatchObject({ counts: { messages: 200, peers: 2 } });
  const messages = await memdesk.json<{ content: string }[]>([
    'messages',
    '--db',
    db,
    '--session',
    'c',
    '--peer',
    'user',
  ]);
  expect(messages.map(({ content }) => content)).toEqual(Array.from({ length: 25 }, (_, id) => `Turn ${id}`));
});

test("a bridge migrates the Python package's store, answers junk with an error, and leaves a snapshot", async ({
  memdesk,
  python,
  sandbox,
}) => {
  const db = await python.writeStore(HOUSEHOLD);
  const replies = await memdesk.output(['bridge', '--db', db], {
    input: `not json\n{"id":7,"method":"recall"}\n${turnsOf('later', 1)}`,
  });
  expect(
    replies
      .trim()
      .split('\n')
      .map((line): unknown => JSON.parse(line)),
  ).toMatchObject([
    { id: null, error: { code: 'invalid' } },
    { id: 7, error: { message: expect.stringContaining('request.query is required') } },
    { id: 0, result: { message_ids: [5, 6] } },
  ]);
  expect(await python.json(['--db', join(sandbox.folder, 'memdesk-snapshot.db'), 'messages'])).toHaveLength(6);
});
