import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Chat } from '../testing/chat.ts';
import { Desk, scratchFolder } from '../testing/desk.ts';

test('a mirrored entry that holds a credential is not said twice, and goes when it leaves the file', async () => {
  const desk = new Desk().alias('cli:default', 'ada', true);
  const hermes_home = scratchFolder();
  const file = join(hermes_home, 'memories', 'USER.md');
  mkdirSync(join(hermes_home, 'memories'));
  writeFileSync(file, 'The router takes sk-FAKE0123456789abcdefghij0123456789\n§\nLikes tea');
  const chat = new Chat(desk, { hermes_home });
  await chat.send('start');
  expect(desk.facts()).toHaveLength(2);
  expect(await chat.recall('Where is the router?')).not.toContain('router');
  writeFileSync(file, 'Likes tea');
  await chat.send('start');
  expect(desk.facts()).toEqual(['Likes tea']);
});
