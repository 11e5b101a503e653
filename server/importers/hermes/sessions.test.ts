import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { redactSecrets } from '../../../shared/text/secrets.ts';
import { lightForm } from '../../../shared/text/text.ts';
import { OPERATOR } from '../../review/draft.ts';
import { digest } from '../../store/ids.ts';
import { Desk, scratchFolder } from '../../testing/desk.ts';
import { erase } from '../../testing/forgetting.ts';
import { HermesHistory } from '../../testing/hermes-home.ts';
import { runImport } from '../run.ts';
import { hermesSessionsSource, type SessionsOptions } from './sessions.ts';

const SUMMARY = '[CONTEXT COMPACTION — REFERENCE ONLY] Earlier turns';
const ARCHIVED = { active: 0, compacted: 1 };

function setUp() {
  const desk = new Desk();
  const { store } = desk;
  const hermesHome = scratchFolder();
  const history = new HermesHistory(hermesHome);
  onTestFinished(() => void history.db.close());
  const target = { existing: store, open: async () => ({ store, backupPath: null }) };
  /** Imports, and returns the column for every stored message. */
  const imported = async (column = 'content', options: SessionsOptions = {}): Promise<string[]> => {
    await runImport(hermesSessionsSource({ hermesHome, ...options }), target, OPERATOR, () => {});
    return store.column<string>(`SELECT ${column} FROM messages ORDER BY id`);
  };
  return { desk, history, imported };
}

test('only what was said is imported, with its original time', async () => {
  const { history, imported } = setUp();
  const parts = [
    { type: 'text', text: 'This glaze?' },
    { type: 'image_url', image_url: { url: 'data:,x' } },
  ];
  history
    .session('a')
    .say('a', ['Order clay.\n<memory-context>Ada has a kiln', '[System: Continue now.]', '>'])
    .say('a', ['Undone'], { active: 0 })
    .say('a', ['Output'], { role: 'tool' })
    .say('a', [`\0json:${JSON.stringify(parts)}`, '>The password is hunter22']);
  expect(await imported(`created_at || ' ' || content`)).toEqual([
    '2024-06-01 08:01:00 Order clay.',
    '2024-06-01 08:06:00 [1 image] This glaze?',
    '2024-06-01 08:07:00 The password is [redacted]',
  ]);
});

test('scheduled jobs, subagents and what continues them are left out', async () => {
  const { history, imported } = setUp();
  history
    .session('chat', { end_reason: 'compression' })
    .session('job', { source: 'cron', end_reason: 'compression' })
    .session('more-job', { parent_session_id: 'job' })
    .session('marked', { parent_session_id: 'chat', model_config: '{"_delegate_from":"chat"}' })
    .session('next', { parent_session_id: 'chat' })
    .session('unmarked', { parent_session_id: 'next' });
  for (const id of ['chat', 'job', 'more-job', 'marked', 'next', 'unmarked']) history.say(id, [id]);
  expect(await imported('session_id')).toEqual(['chat', 'next']);
});

test('copies made by compression go, and real repeats stay', async () => {
  const { history, imported } = setUp();
  const said = ['hi', '>hello', 'yes', '>Done', 'one', '>1', 'yes', '>Done'];
  history
    .session('a', { end_reason: 'compression' })
    .say('a', [...said, 'hi', '>hello', SUMMARY, 'yes', '>Done', 'yes', '>Again'], ARCHIVED)
    .say('a', ['hi', '>hello', SUMMARY, 'yes', '>Again', 'two', '>2'])
    .session('b', { parent_session_id: 'a' })
    .say('b', ['hi', '>hello', `>${SUMMARY}`, 'two', '>2', 'hi']);
  expect(await imported()).toEqual([...said, 'yes', '>Again', 'two', '>2', 'hi'].map((text) => text.replace('>', '')));
});

test("a branch keeps only its own turns, under its parent's user", async () => {
  const { history, imported } = setUp();
  history
    .session('a', { source: 'telegram', user_id: '1' })
    .say('a', ['hi'])
    .session('b', { source: 'telegram', parent_session_id: 'a', model_config: '{"_branched_from":"a"}' })
    .say('b', ['hi', 'go on'])
    .say('a', ['go on']);
  expect(await imported(`concat_ws(' ', session_id, peer_id, content)`)).toEqual([
    'a ada hi',
    'a ada go on',
    'b ada go on',
  ]);
});

test("each account is its own peer, and a group's messages are nobody's", async () => {
  const { history, imported } = setUp();
  history
    .session('local')
    .say('local', ['hi', '>hello'])
    .session('stranger', { source: 'telegram', user_id: '2', chat_type: 'dm' })
    .session('anonymous', { source: 'api_server' })
    .session('group', { source: 'telegram', user_id: '1', chat_type: 'group', chat_id: '77' });
  for (const id of ['stranger', 'anonymous', 'group']) history.say(id, ['hi']);
  expect(await imported('peer_id', { userPeer: 'ben', assistantPeer: 'sage' })).toEqual([
    'ben',
    'sage',
    'telegram-2',
    'api_server-default',
    'telegram-group-77',
  ]);
});

test('what was captured live or imported before is not added again, even if Hermes renumbers it', async () => {
  const { desk, history, imported } = setUp();
  desk.say('ada', 'yes\n<memory-context>Ada has a kiln</memory-context>');
  history.session('chat').say('chat', ['yes', '>Done', 'yes']);
  await imported();
  history.db.exec('DELETE FROM messages');
  history.say('chat', ['yes', '>Done', 'yes', 'more']);
  expect((await imported()).slice(1)).toEqual(['yes', 'Done', 'more']);
});

const REPLY = '[Replying to: "I am vegan"]\n\nBook it.';

test("a gateway's notes are left out of the person's messages alone", async () => {
  const { history, imported } = setUp();
  history.session('chat').say('chat', [REPLY, `>${REPLY}`, '[The work looks complete]', 'Book it.']);
  await imported();
  expect(await imported()).toEqual(['Book it.', REPLY, 'Book it.']);
});

test('a message that an earlier release imported with its notes is not added again, even once forgotten', async () => {
  const { desk, history, imported } = setUp();
  const id = desk.say('ada', REPLY);
  const sourceId = `hermes:chat:${digest('user', lightForm(REPLY))}:1`;
  desk.other.prepare('UPDATE messages SET source_message_id = ?').run(sourceId);
  history.session('chat').say('chat', [REPLY, 'Book it.']);
  expect(await imported()).toEqual([REPLY, 'Book it.']);
  await erase(desk, { message: id });
  expect(await imported()).toEqual(['Book it.']);
});

test.each([
  [REPLY, REPLY],
  [REPLY, 'Book it.'],
  ['[Replying to: "password=hunter22"]\n\nBook it.', 'Book it.'],
  ['[Replying to: "password=hunter22"]\n\nBook it.', redactSecrets('[Replying to: "password=hunter22"]\n\nBook it.')],
  ['This?\n\n[Image attached at: /c/a.jpg]\n[screenshot]', 'This?'],
  ['This?\n\n[Image attached at: /c/a.jpg]\n[screenshot]', '[1 image] This?\n\n[Image attached at: /c/a.jpg]'],
])('%j is not added if it was captured live as %j', async (sent, captured) => {
  const { desk, history, imported } = setUp();
  desk.say('ada', captured);
  history.session('chat').say('chat', [sent]);
  expect(await imported()).toEqual([captured]);
});

test.each([REPLY, 'Book it.'])('a message that was captured as %j and forgotten stays out', async (captured) => {
  const { desk, history, imported } = setUp();
  await erase(desk, { message: desk.say('ada', captured) });
  history.session('chat').say('chat', [REPLY]);
  expect(await imported()).toEqual([]);
});

test('a file from before rows could be undone is read too', async () => {
  const { history, imported } = setUp();
  history.session('a').say('a', ['hi']);
  history.db.exec('ALTER TABLE messages DROP active; ALTER TABLE messages DROP compacted');
  expect(await imported()).toEqual(['hi']);
});

test('a source that is missing or is something else is named as such', async () => {
  const { desk, imported } = setUp();
  const sourceDb = join(scratchFolder(), 'state.db');
  await expect(imported('id', { sourceDb })).rejects.toThrow('There is no Hermes history');
  writeFileSync(sourceDb, 'Not a database. '.repeat(20));
  await expect(imported('id', { sourceDb })).rejects.toThrow('not a database');
  await expect(imported('id', { sourceDb: desk.path })).rejects.toThrow("does not hold Hermes' sessions");
});
