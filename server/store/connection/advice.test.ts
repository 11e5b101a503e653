import { expect, test } from 'vitest';
import { apiOf } from '../../testing/api.ts';
import { Desk } from '../../testing/desk.ts';
import { namingStore, pathWord } from './advice.ts';

test.skipIf(process.platform === 'win32').each([
  [
    'Run "memdesk doctor --fix", then "memdesk index".',
    `Run "memdesk doctor --fix --db '/my $& store'", then "memdesk index --db '/my $& store'".`,
  ],
  ['Run "memdesk init --db NEW_PATH" or "memdesk demo".', null],
  ['There is no peer "memdesk", and no fact "memdesk is slow".', null],
])('%s names the store where a command needs it', (text, named) => {
  expect(namingStore(text, '/my $& store')).toBe(named ?? text);
});

test("a route's error names the store that is being served", async () => {
  const desk = new Desk();
  const reply = await (await apiOf(desk.store))('POST', '/api/forget', { message: 999, seen: '' });
  expect(reply.json<{ error: Error }>().error.message).toContain(`"memdesk messages --db ${pathWord(desk.path)}"`);
});
