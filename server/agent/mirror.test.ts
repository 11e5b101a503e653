import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Chat } from '../testing/chat.ts';
import { Desk, scratchFolder } from '../testing/desk.ts';
import { writeMemoryFile } from '../testing/hermes-home.ts';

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

test('a file that is not UTF-8 is skipped with one warning, keeps its facts, and is mirrored once it is mended', async () => {
  const desk = new Desk().alias('cli:default', 'ada', true);
  const hermes_home = scratchFolder();
  const chat = new Chat(desk, { hermes_home });
  const factsAfter = async (content: string | Buffer): Promise<string[]> => {
    writeMemoryFile(hermes_home, 'USER.md', content);
    expect((await chat.send('start')).error).toBeUndefined();
    return desk.facts();
  };
  const western = Buffer.from('Runs a café', 'latin1');
  expect(await factsAfter('Runs a cafÃ©')).toEqual(['Runs a cafÃ©']);
  expect([await factsAfter(western), await factsAfter(western)]).toEqual([['Runs a cafÃ©'], ['Runs a cafÃ©']]);
  expect(chat.warnings).toEqual([expect.stringMatching(/USER\.md is not valid UTF-8.*Save it as UTF-8/)]);
  expect(await factsAfter('Runs a café')).toEqual(['Runs a café']);
});
