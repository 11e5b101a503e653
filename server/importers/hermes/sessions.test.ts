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

const WORK = 'work kanban task t_0a1b2c3d';
const marked = (mark: string, id: string) => ({ model_config: JSON.stringify({ [mark]: id }) });

test('kanban workers are left out, with what continues them', async () => {
  const { history, imported } = setUp();
  history
    .session('newer', { source: 'kanban' })
    .say('newer', ['Anything', '>Done'])
    .session('older', { end_reason: 'compression' })
    .say('older', [WORK, '>On it'], ARCHIVED)
    .say('older', [SUMMARY, '>Still on it'])
    .session('compressed', { parent_session_id: 'older' })
    .say('compressed', [SUMMARY, '>Done'])
    .session('branch', { parent_session_id: 'compressed', ...marked('_branched_from', 'compressed') })
    .say('branch', ['>Done again']);
  expect(await imported()).toEqual([]);
});

test.each([
  `\0json:${JSON.stringify([{ type: 'text', text: `${WORK}\n\n[Image attached at: /a.png]` }, { type: 'image_url' }])}`,
  `${WORK}\n\n[Image attached at: /a.png]\n[screenshot]`,
  `[The user attached an image. Here's what it contains:\nA kiln]\n[If you need a closer look, use vision_analyze with image_url: /a.png]\n\n${WORK}`,
  `${WORK}\n\nThe task in full`,
])('a worker whose prompt comes with an image or more text is left out too: %j', async (prompt) => {
  const { history, imported } = setUp();
  history.session('worker').say('worker', [prompt, '>Done']);
  expect(await imported()).toEqual([]);
});

test("a person who uses a worker's words is not taken for one", async () => {
  const { history, imported } = setUp();
  history
    .session('later')
    .say('later', ['hi', WORK])
    .session('longer')
    .say('longer', [`${WORK} with me`])
    .session('no-id')
    .say('no-id', ['work kanban task tomorrow'])
    .session('phone', { source: 'telegram', user_id: '1' })
    .say('phone', [WORK]);
  expect(await imported('session_id')).toEqual(['later', 'later', 'longer', 'no-id', 'phone']);
});

const DM = { source: 'telegram', user_id: '1', session_key: 'agent:main:telegram:dm:1' };

test.each(['session_reset', 'session_switch', 'idle', 'daily', 'suspended', 'resume_pending_expired'])(
  'after %s, an unmarked child in the same chat starts afresh, and any other is a subagent',
  async (end_reason) => {
    const { history, imported } = setUp();
    history
      .session('a', { ...DM, end_reason })
      .say('a', ['hi'])
      .session('keyless', { source: 'telegram', parent_session_id: 'a' })
      .session('elsewhere', { ...DM, parent_session_id: 'a', session_key: 'agent:main:telegram:dm:2' })
      .session('delegate', { ...DM, parent_session_id: 'a', ...marked('_delegate_from', 'a') })
      .session('b', { ...DM, parent_session_id: 'a', end_reason: 'compression' })
      .say('b', ['hi'])
      .session('c', { source: 'telegram', parent_session_id: 'b', end_reason })
      .say('c', ['hi', SUMMARY, 'more'])
      .session('d', { ...DM, parent_session_id: 'c' })
      .say('d', ['hi']);
    for (const id of ['keyless', 'elsewhere', 'delegate']) history.say(id, ['Look it up']);
    expect(await imported(`session_id || ' ' || content`)).toEqual(['a hi', 'b hi', 'c more', 'd hi']);
  },
);

test('an unmarked child is a subagent if its parent was not reset, or neither names a chat', async () => {
  const { history, imported } = setUp();
  history
    .session('open', DM)
    .session('same-chat', { ...DM, parent_session_id: 'open' })
    .session('local', { end_reason: 'session_reset' })
    .session('no-chat', { parent_session_id: 'local' });
  for (const id of ['open', 'same-chat', 'local', 'no-chat']) history.say(id, [id]);
  expect(await imported()).toEqual(['open', 'local']);
});

/** `b` is marked as coming from `a`, and `c`, which compression made of `b`, has inherited the mark. */
function inheriting(history: HermesHistory, mark: string, end_reason: string | null = 'compression'): HermesHistory {
  return history
    .session('a', { ...DM, end_reason: 'compression' })
    .say('a', ['hi'])
    .session('b', { ...DM, parent_session_id: 'a', end_reason, ...marked(mark, 'a') })
    .say('b', ['hi', 'yes'])
    .session('c', { source: 'telegram', parent_session_id: 'b', ...marked(mark, 'a') })
    .say('c', [SUMMARY, 'yes', '>Which?', 'yes']);
}

test.each([
  ['_reset_from', 'compression', ['a hi', 'b hi']],
  ['_reset_from', null, ['a hi', 'b hi']],
  ['_branched_from', 'compression', ['a hi']],
  ['_branched_from', null, ['a hi']],
])('a child that inherits %s continues its parent, whose end is %s', async (mark, ending, greetings) => {
  const { history, imported } = setUp();
  inheriting(history, mark, ending);
  expect(await imported(`session_id || ' ' || content`)).toEqual([...greetings, 'b yes', 'c Which?', 'c yes']);
  expect(await imported('DISTINCT peer_id')).toHaveLength(2);
});

test('a mark that names some other session makes no conversation of a subagent, whose own mark always counts', async () => {
  const { history, imported } = setUp();
  history
    .session('a')
    .session('reset', { parent_session_id: 'a', ...marked('_reset_from', 'other') })
    .session('branch', { parent_session_id: 'a', ...marked('_branched_from', 'other') })
    .session('orphan', marked('_delegate_from', '__orphaned__'))
    .session('compressed', { parent_session_id: 'deleted', ...marked('_delegate_from', 'a') });
  for (const id of ['a', 'reset', 'branch', 'orphan', 'compressed']) history.say(id, [id]);
  expect(await imported()).toEqual(['a']);
});

test('where an earlier release stored copies, a rerun adds just what was said since', async () => {
  const { history, imported } = setUp();
  inheriting(history, '_reset_from');
  // That release took `c` for a session with no parent.
  history.db.exec(`UPDATE sessions SET parent_session_id = NULL WHERE id = 'c'`);
  const before = await imported();
  expect(before).toEqual(['hi', 'hi', 'yes', 'yes', 'Which?', 'yes']);
  history.db.exec(`UPDATE sessions SET parent_session_id = 'b' WHERE id = 'c'`);
  expect(await imported()).toEqual(before);
  history.say('c', ['>Sure?', 'yes']);
  expect(await imported()).toEqual([...before, 'Sure?', 'yes']);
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
    'api_server-group-unattributed',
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
