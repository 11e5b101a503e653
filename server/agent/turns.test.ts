import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { browseInjections, viewCarried } from '../browse/injections.ts';
import { markdownSource } from '../importers/hermes/markdown.ts';
import { runImport } from '../importers/run.ts';
import { OPERATOR } from '../review/draft.ts';
import { statusOf } from '../review/status.ts';
import { openForReading } from '../store/connection/open.ts';
import { refreshSnapshot } from '../store/safekeeping/snapshot.ts';
import { getMessage } from '../store/tables/messages.ts';
import { getAlias, resolvePeer } from '../store/tables/peers.ts';
import { getSession } from '../store/tables/sessions.ts';
import { setSetting } from '../store/tables/settings.ts';
import { Chat } from '../testing/chat.ts';
import { Desk, patch, scratchFolder } from '../testing/desk.ts';

const said = (desk: Desk): unknown[] =>
  desk.other.prepare(`SELECT peer_id, content FROM messages WHERE role = 'user'`).raw().all();

function homeWith(userFile: string): { home: string; write: (text: string) => void } {
  const home = scratchFolder();
  mkdirSync(join(home, 'memories'));
  const write = (text: string): void => writeFileSync(join(home, 'memories', 'USER.md'), text);
  write(userFile);
  return { home, write };
}

describe('capture', () => {
  test('neither stores nor searches with the message that a person replied to', async () => {
    const desk = new Desk();
    const chat = new Chat(desk);
    const sent = '[Replying to: "I am vegan"]\n\nBook for us both.';
    await chat.recall(sent);
    await chat.turn(sent);
    expect(said(desk)).toEqual([['ada', 'Book for us both.']]);
    expect(desk.store.column('SELECT query FROM desk_injections')).toEqual(['Book for us both.']);
  });

  test('keeps what was said, without recalled context or machine text, in a session that it has not seen', async () => {
    const desk = new Desk();
    const chat = new Chat(desk);
    await chat.turn('Call the vet.\n<memory-context>Ada keeps newts</memory-context>');
    await chat.turn('Call the bank.\n<memory-context>Ada keeps newts');
    await chat.turn('[IMPORTANT: Background process 7 finished]');
    await chat.turn('what is the memory-context tag?');
    expect(said(desk)).toEqual(
      ['Call the vet.', 'Call the bank.', 'what is the memory-context tag?'].map((text) => ['ada', text]),
    );
  });

  test.each([{ platform: 'cron', agent_context: 'primary' }, { agent_context: 'subagent' }])(
    'credits no one with a prompt from %j',
    async (conversation) => {
      const desk = new Desk();
      await new Chat(desk, conversation).turn('You are a curt auditor.');
      expect(said(desk)).toEqual([]);
    },
  );

  test("credits a group's turn to its author, and to no person when it has none", async () => {
    const desk = new Desk().alias('telegram:2', 'ben', true);
    const chat = new Chat(desk, { chat_type: 'group', chat_id: '77', author_id: '2' });
    await chat.turn('I work weekends');
    chat.conversation.author_id = null;
    await chat.turn('Me too');
    expect(said(desk)).toEqual([
      ['ben', 'I work weekends'],
      ['telegram-group-77', 'Me too'],
    ]);
  });

  test('leaves no credential in the file, its WAL or the log of injections', async () => {
    const desk = new Desk();
    const chat = new Chat(desk);
    const texts = [
      '{"api_key":"kq55-FAKE-12ab-0000-cd34"}',
      'mysql://app:FAKEpw7@db.invalid/x',
      'redis://:FAKEpw@db.invalid, or mysql://a:b@FAKE/pw@db.invalid/x',
      'curl -u admin:FAKEpw x.invalid; mysql -uroot -pFAKEpw; Authorization: Basic FAKEZmFrZQ==',
      'I keep my API key in a password manager, at https://vault.invalid:8443/@me',
    ];
    for (const text of texts) {
      await chat.recall(text);
      await chat.turn(text, text);
    }
    expect([desk.path, `${desk.path}-wal`].map((path) => readFileSync(path, 'latin1')).join()).not.toContain('FAKE');
    expect(said(desk).at(-1)).toEqual(['ada', texts.at(-1)]);
  });

  test('stores a turn once however often it is sent, and says busy rather than wait out a lock', async () => {
    const desk = new Desk();
    const chat = new Chat(desk);
    desk.fact('f', 'Rows');
    const capture = (): Promise<object> =>
      chat.send('capture', { turn_id: 't1', user: 'Hello', assistant: 'Hi', deadline_ms: 100 });
    desk.other.exec('BEGIN IMMEDIATE');
    expect(await capture()).toMatchObject({ error: { code: 'busy' } });
    expect(await chat.recall('rowing')).toContain('- Rows');
    desk.other.exec('COMMIT');
    await Promise.all([capture(), capture()]);
    expect(said(desk)).toEqual([['ada', 'Hello']]);
  });
});

describe('identity', () => {
  test('accounts whose ids sanitise alike are different people', async () => {
    const desk = new Desk();
    const peers: unknown[] = [];
    for (const user_id of ['a.b', 'a@b', '山田', '田中']) {
      const [id = 0] = await new Chat(desk, { platform: 'email', user_id }).turn('Hello');
      peers.push(getMessage(desk.store, id)?.peer_id);
    }
    expect(new Set(peers).size).toBe(4);
  });

  test('"user" is each caller\'s own, and a resumed session keeps its title', async () => {
    const desk = new Desk();
    const ada = new Chat(desk, { session_id: 's', session_title: 'Hens' });
    await ada.send('start');
    await new Chat(desk, { user_id: '2' }).send('start');
    await new Chat(desk, { session_id: 's' }).send('start');
    expect(await ada.tool('memory_get_card', { peer: 'user' })).toMatchObject({ peer: 'ada' });
    expect([resolvePeer(desk.store, 'user')?.id, getSession(desk.store, 's')?.title]).toEqual(['ada', 'Hens']);
  });

  test('a moved alias leads to one proposal to merge, and never to a merge', async () => {
    const desk = new Desk().peer('telegram-1');
    for (let conversations = 0; conversations < 2; conversations += 1) await new Chat(desk).send('start');
    expect(desk.queue().map((id) => desk.view(id).title)).toEqual(['Merge telegram-1 into Ada']);
    expect(resolvePeer(desk.store, 'telegram-1')?.id).toBe('telegram-1');
  });

  test("a stranger who writes first does not get the owner's import, nor keep the name user", async () => {
    const desk = new Desk();
    const stranger = new Chat(desk, { platform: 'whatsapp', user_id: '9' });
    await stranger.turn('Hello');
    const target = { existing: desk.store, open: async () => ({ store: desk.store, backupPath: null }) };
    const sourceDir = join(homeWith('Selling the boat').home, 'memories');
    await runImport(markdownSource({ sourceDir, assistantPeer: 'sage' }), target, OPERATOR, () => {});
    expect(await stranger.recall('boat')).not.toContain('boat');
    await new Chat(desk, { platform: 'cli', user_id: null }).send('start');
    expect(getAlias(desk.store, 'user')?.peer_id).toBe('user');
  });

  test('a Markdown import with its defaults is what the terminal user is told', async () => {
    const desk = new Desk();
    const { home } = homeWith('Grows leeks');
    const target = { existing: desk.store, open: async () => ({ store: desk.store, backupPath: null }) };
    await runImport(markdownSource({ sourceDir: join(home, 'memories') }), target, OPERATOR, () => {});
    const chat = new Chat(desk, { platform: 'cli', user_id: null, agent: 'default', hermes_home: home });
    await chat.send('start');
    expect([await chat.tool('memory_context', {}), desk.facts('active', 'user')]).toMatchObject([
      { context: expect.stringContaining('- Grows leeks') },
      ['Grows leeks'],
    ]);
  });
});

describe('injection', () => {
  test('sends each line once, then what is new or no longer true, and everything again on request', async () => {
    const desk = new Desk();
    const chat = new Chat(desk);
    await chat.send('start');
    desk.setCard(['Cellist', 'Vegan']);
    desk.fact('f', 'Lives in Leeds');
    expect(await chat.recall('Where do I live?')).toContain('- Lives in Leeds');
    expect(await chat.recall('Where, again?')).toBe('');

    desk.setCard(['Cellist']);
    desk.apply(patch('consolidation', { supersede_fact_ids: ['f'], new_facts: [{ content: 'Lives in Oslo' }] }));
    expect(await new Chat(desk, chat.conversation).recall('And now?')).toBe(
      '# Local Memory\n\n## Durable facts\n- Lives in Oslo (2026-03-10)\n\n## No longer true\n- Vegan\n- Lives in Leeds',
    );
    expect(await chat.recall('ok', true)).toBe('');
    const whole = await chat.recall('Once more');
    expect([whole.includes('- Cellist'), whole]).toEqual([
      true,
      (await chat.tool('memory_context', { query: 'Once more' })).context,
    ]);
  });

  test('takes back what an account was told once its merge is undone', async () => {
    const desk = new Desk().peer('slack-U9').alias('slack:U9', 'slack-U9', true);
    desk.fact('f', 'Rows');
    const merge = desk.apply(patch('peer-review', { peer_merges: [{ from_peer_id: 'slack-U9', to_peer_id: 'ada' }] }));
    const chat = new Chat(desk, { platform: 'slack', user_id: 'U9' });
    expect(await chat.recall('Who am I?')).toContain('- Rows');
    desk.undo(merge);
    expect(await chat.recall('And now?')).toMatch(/Subject peer: `slack-U9`.*## No longer true\n- Rows$/s);
  });

  test('keeps to a small budget, folds copies but not near misses, and retrieves nothing for a greeting', async () => {
    const desk = new Desk();
    setSetting(desk.store, 'context.budget', 200);
    desk.fact('oil', 'Ada prefers good olive oil', { created_at: '2025-01-01 00:00:00' });
    for (let copy = 0; copy < 70; copy += 1) desk.fact(`c${copy}`, 'Ada moors at berth 12');
    desk.fact('other', 'Ada moors at berth 21 in winter');
    const chat = new Chat(desk);
    const sent: string[] = [];
    for (let turn = 0; turn < 10; turn += 1) sent.push(await chat.recall('Which berth do I moor at?'));
    sent.push(await chat.recall('good morning'));
    expect(
      sent
        .join()
        .match(/berth \d+/g)
        ?.sort(),
    ).toEqual(['berth 12', 'berth 21']);
    expect(sent.slice(1)).toEqual(Array.from({ length: 10 }, () => ''));
    expect(sent[0]).not.toMatch(/## Relevant retrieved memories[^#]*olive/);
    expect(sent[0]?.length).toBeLessThanOrEqual(800);
  });

  test('reminds the owner once of proposals that have waited, without their text, and nobody else', async () => {
    const desk = new Desk().alias('telegram:2', 'ben', true);
    desk.insert('desk_peer_marks', { peer_id: 'ada', owner: 1 });
    for (const content of ['Rows', 'Sails', 'Dives'])
      desk.propose(patch('consolidation', { new_facts: [{ content }] }));
    desk.time = new Date('2026-03-19T10:00:00Z');
    expect(statusOf(desk.store)).toMatchObject({ counts: { pending_proposals: 3 }, oldest_pending_days: 9 });
    expect(await new Chat(desk, { user_id: '2' }).recall('Any news?')).not.toContain('Reminder');
    const chat = new Chat(desk);
    const heard = `${await chat.recall('Any news?')}${await chat.recall('Anything else?')}`;
    expect([
      heard.match(/3 memory proposals waiting for review, the oldest for 9 days/g)?.length,
      heard.includes('Sails'),
    ]).toEqual([1, false]);
  });

  test('is traced to the earlier turns that carried it, without what was withdrawn since', async () => {
    const desk = new Desk();
    desk.fact('f', 'Rows');
    desk.fact('g', 'Sails');
    const chat = new Chat(desk);
    await chat.recall('Any plans?');
    await chat.recall('And Monday?');
    desk.other.exec(`UPDATE facts SET status = 'retracted' WHERE id = 'g'`);
    await chat.recall('And Tuesday?');
    await chat.turn('And Tuesday?');
    const carried = (id: string): unknown[] => viewCarried(desk.store, id).lines.map(({ fact_id }) => fact_id);
    expect([carried('i1'), carried('i2').length, carried('i3')]).toEqual([[], 2, ['f']]);
    expect(() => carried('i4')).toThrow('not in the log');
  });

  test('is logged as sent, found from a pasted reply, and dropped after its retention', async () => {
    const desk = new Desk();
    desk.fact('f', 'Rows');
    const chat = new Chat(desk);
    const text = await chat.recall('What should I do on Sunday?');
    await chat.turn('What should I do on Sunday?', 'Take the skiff up the river.');
    await chat.recall('And Monday?');
    await chat.turn('And Monday?', 'Rest.');
    expect(browseInjections(desk.store, { reply: 'the skiff up the river', limit: 5 }).items).toMatchObject([
      { text, whole: true },
    ]);
    desk.time = new Date('2026-05-01T00:00:00Z');
    await chat.recall('Much later');
    await chat.send('start');
    expect(browseInjections(desk.store, { limit: 5 }).items).toMatchObject([{ query: 'Much later' }]);
  });
});

describe("Hermes' own memory", () => {
  test('is mirrored, reported or not, without touching other facts or being said twice', async () => {
    const desk = new Desk().alias('cli:default', 'ada', true);
    desk.fact('own', 'Likes tea with lemon');
    const { home, write } = homeWith('Likes tea');
    const chat = new Chat(desk, { platform: 'cli', user_id: null, hermes_home: home });
    await chat.send('start');
    write('Likes coffee');
    await chat.send('mirror', { action: 'replace', target: 'user', content: 'Likes coffee', old_text: 'tea' });
    expect([desk.facts(), desk.facts('superseded')]).toEqual([['Likes coffee', 'Likes tea with lemon'], ['Likes tea']]);
    expect(await chat.recall('coffee')).not.toContain('coffee');

    write('Has a newt\n§\nThe wifi password is FAKE-1234');
    setSetting(desk.store, 'mirror.enabled', false);
    await chat.send('start');
    expect(desk.facts()).toContain('Likes coffee');
    setSetting(desk.store, 'mirror.enabled', true);
    await chat.send('start');
    expect(desk.facts()).toEqual(['Has a newt', 'Likes tea with lemon', expect.not.stringContaining('FAKE')]);
  });

  test('written in one batch, is credited once, to the person in that chat', async () => {
    const desk = new Desk();
    const { home, write } = homeWith('');
    const chat = new Chat(desk, { hermes_home: home });
    write('Rows\n§\nSails');
    for (const content of ['Rows', 'Sails']) await chat.send('mirror', { action: 'add', target: 'user', content });
    expect([desk.facts(), desk.facts('active', 'cli-default')]).toEqual([['Rows', 'Sails'], []]);
  });

  test("a subagent's result is a note that search finds and no prompt carries by default", async () => {
    const desk = new Desk();
    const chat = new Chat(desk);
    await chat.send('episode', { task: 'Compare ferries', result: '## Findings\nThe night ferry is cheaper.' });
    expect(await chat.recall('What is for dinner?')).not.toContain('ferry');
    expect(await chat.tool('memory_search', { query: 'ferry' })).toMatchObject({ results: [{ kind: 'episodic' }] });
    setSetting(desk.store, 'episodes.enabled', false);
    await chat.send('episode', { task: 'Compare trains', result: 'All late.' });
    expect(desk.facts()).toHaveLength(1);
  });
});

test("the snapshot for Hermes' backup is whole, and is taken at most hourly", async () => {
  const desk = new Desk();
  const path = join(dirname(desk.path), 'memdesk-snapshot.db');
  expect(existsSync(path)).toBe(false);
  for (const id of ['first', 'second']) {
    desk.fact(id, id);
    await refreshSnapshot(desk.store);
  }
  const snapshot = openForReading(path);
  expect(snapshot.column('SELECT id FROM facts')).toEqual(['first']);
  snapshot.close();
});

test('a conclusion that follows its recall at once still cites its turn', async () => {
  const desk = new Desk();
  const chat = new Chat(desk);
  await chat.send('start');
  await chat.recall('I keep hens');
  await chat.tool('memory_conclude', { content: 'Keeps hens' });
  await setImmediate();
  const [said] = await chat.turn('I keep hens');
  expect(desk.context({ style: 'labelled' })).toContain(`evidence=[${said}]`);
});
