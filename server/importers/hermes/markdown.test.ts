import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import type { ImportResult } from '../../../shared/schemas/imports.ts';
import { OPERATOR } from '../../review/draft.ts';
import { agentPeerId, localUserId } from '../../review/identity/accounts.ts';
import { Desk, failureOf, scratchFolder } from '../../testing/desk.ts';
import { writeMemoryFile } from '../../testing/hermes-home.ts';
import { runImport } from '../run.ts';
import { findHermesHomes } from './discover.ts';
import { parseEntries, readMemoryFile } from './entries.ts';
import { type MarkdownOptions, markdownSource } from './markdown.ts';

const AS_ADA = { userPeer: 'ada', assistantPeer: 'sage' };

function importInto({ store }: Desk, options: MarkdownOptions): Promise<ImportResult> {
  const target = { existing: store, open: async () => ({ store, backupPath: null }) };
  return runImport(markdownSource(options), target, OPERATOR, () => {});
}

function homeWith(user: string | Uint8Array, home = scratchFolder()): string {
  writeMemoryFile(home, 'USER.md', user);
  return home;
}

test.each([
  ['a\n§\nb\nc\n§\na', ['a', 'b\nc']],
  ['§\n\na \n\n \u00a0§\t\n\nb\n§', ['a', 'b']],
  ['See § 5', ['See § 5']],
  ['# About me\n\n- a\n  - more\n* b\n-\n1. c', ['a\n  - more', 'b', 'c']],
  ['## Likes\n- tea\n## Dislikes:\n- olives', ['Likes: tea', 'Dislikes: olives']],
  ['Tools:\n- saw\n- plane', ['Tools: saw', 'Tools: plane']],
  ['Tools:\n  - saw\n    - blunt\n  - plane', ['Tools: saw\n    - blunt', 'Tools: plane']],
  [
    'Is a\njoiner.\n- saw\nHas a shed.\n- plane\nNo lathe.',
    ['Is a\njoiner.', 'saw', 'Has a shed.', 'plane', 'No lathe.'],
  ],
  ['Is a joiner.\nHas a shed.', ['Is a joiner.\nHas a shed.']],
  ['Config:\n```\n- a\n```', ['Config:\n```\n- a\n```']],
  ['- a\n- b\n§\nc', ['- a\n- b', 'c']],
  [' \n', []],
])('the entries of %j are %j', (text, entries) => expect(parseEntries(text)).toEqual(entries));

test.each<[string, Buffer, string[]?]>([
  ['UTF-8 with a mark', Buffer.from('\ufeffCafé\r\n§\r\nTea')],
  ['UTF-16', Buffer.from('\ufeffCafé\r\n§\r\nTea', 'utf16le')],
  ['Windows-1252', Buffer.from('Café\r\n§\r\nTea', 'latin1'), ['windows-1252']],
])('a file saved as %s gives clean entries', async (_, bytes, encoding) => {
  const desk = new Desk();
  await importInto(desk, { profileHome: homeWith(bytes), encoding, ...AS_ADA });
  expect(desk.card()).toEqual(['Café', 'Tea']);
});

test('a file that is not text, and one id for both peers, are refused', () => {
  const path = join(homeWith('PK\u0003\u0004\0 and so on, and so on'), 'memories/USER.md');
  expect(failureOf(() => readMemoryFile(path)).message).toContain('not plain text');
  expect(failureOf(() => markdownSource({ userPeer: 'assistant', sourceDir: path })).message).toContain('its own id');
});

test('an entry that has left the file is proposed for retraction, once', async () => {
  const desk = new Desk();
  const options = { profileHome: homeWith('Likes tea\n§\nHas a kiln'), ...AS_ADA };
  await importInto(desk, options);
  homeWith('Likes coffee\n§\nHas a kiln.', options.profileHome);
  const { warnings, proposal_ids } = await importInto(desk, options);
  await importInto(desk, options);
  expect(warnings.filter((warning) => warning.includes('no longer'))).toEqual([expect.stringContaining('Likes tea')]);
  expect(desk.queue()).toEqual(proposal_ids);
  expect(desk.card()).toEqual(['Likes coffee', 'Has a kiln.']);
  expect(desk.facts()).toEqual(['Has a kiln', 'Likes coffee', 'Likes tea']);
  desk.approve(proposal_ids[0] ?? '');
  expect(desk.facts()).toEqual(['Has a kiln', 'Likes coffee']);
});

test('an empty or missing file retracts nothing, and a curated card survives a rerun', async () => {
  const desk = new Desk();
  const options = { profileHome: homeWith('Likes tea'), ...AS_ADA };
  await importInto(desk, options);
  desk.setCard(['Drinks oolong']);
  await importInto(desk, options);
  homeWith('\n', options.profileHome);
  await importInto(desk, options);
  rmSync(join(options.profileHome, 'memories'), { recursive: true });
  await importInto(desk, options);
  expect([desk.queue(), desk.facts(), desk.card()]).toEqual([[], ['Likes tea'], ['Drinks oolong']]);
});

test('each profile is found, and is imported as the agent that Hermes will call it', async () => {
  const desk = new Desk();
  const root = homeWith('Likes tea\n§\nHas a kiln');
  const work = homeWith('Writes Go', join(root, 'profiles/work'));
  vi.stubEnv('HERMES_HOME', work);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(findHermesHomes()).toMatchObject([
    { profile: 'default', home: root, markdown: { entries: 2 }, sessions: null },
    { profile: 'work', home: work, markdown: { entries: 1 } },
  ]);
  await importInto(desk, {});
  expect(agentPeerId(desk.store, 'default')).toBe('default');
  await importInto(desk, { profileHome: root });
  const cardFor = (identity: string): string[] =>
    desk.card({ subject_peer_id: localUserId(desk.store), observer_peer_id: agentPeerId(desk.store, identity) });
  expect([cardFor('default'), cardFor('work')]).toEqual([['Likes tea', 'Has a kiln'], ['Writes Go']]);
  expect(desk.queue()).toEqual([]);
});

test('with default ids the files go to those who already talk at the terminal', async () => {
  const desk = new Desk().alias('cli:default', 'ada').alias('default', 'sage');
  await importInto(desk, { profileHome: homeWith('Likes tea') });
  expect(desk.card()).toEqual(['Likes tea']);
});
