import { describe, expect, test } from 'vitest';
import type { ImportLists, ImportRow } from '../../../shared/schemas/imports.ts';
import { markdownSource } from '../../importers/hermes/markdown.ts';
import { hermesSessionsSource } from '../../importers/hermes/sessions.ts';
import type { ImportSource } from '../../importers/source.ts';
import { find } from '../../recall/find.ts';
import { addCases } from '../../recall/golden/keep-cases.ts';
import { operatorScope } from '../../recall/scope.ts';
import { indexNextBatch } from '../../recall/search/indexer.ts';
import { backUp } from '../../store/safekeeping/backup.ts';
import { isScrubDue, scrub } from '../../store/safekeeping/scrub.ts';
import { refreshSnapshot } from '../../store/safekeeping/snapshot.ts';
import { getFact } from '../../store/tables/facts.ts';
import { Chat } from '../../testing/chat.ts';
import { Desk, failureOf, PAIR, patch, scratchFolder } from '../../testing/desk.ts';
import { addFact, column, erase, filesWith, importFrom } from '../../testing/forgetting.ts';
import { HermesHistory, writeMemoryFile } from '../../testing/hermes-home.ts';
import { listHistory, viewEntry } from '../history/views.ts';
import { listProposals } from '../proposals/list.ts';
import { LEDGERS } from './bookkeeping.ts';
import { previewForget } from './forget.ts';
import { SWEPT_TABLES } from './records.ts';

const texts = (desk: Desk): unknown[] => column(desk, 'SELECT content FROM messages ORDER BY id');

/** Every view still opens, whatever was cut out of it. */
function expectReadable(desk: Desk): void {
  for (const { id } of listHistory(desk.store, {}, { limit: -1 }).items) expect(viewEntry(desk.store, id).id).toBe(id);
  for (const { id } of listProposals(desk.store, 'all', { limit: -1 }).items) expect(desk.view(id).id).toBe(id);
  expect([desk.other.pragma('integrity_check', { simple: true }), desk.other.pragma('foreign_key_check')]).toEqual([
    'ok',
    [],
  ]);
}

describe('a person', () => {
  const THORN = { subject_peer_id: 'thorn', observer_peer_id: 'sage' };
  const nobody = {
    platform: null,
    external_id: null,
    title: null,
    scope: 'private',
    metadata: {},
    profile_id: 'default',
  };
  const rows: Partial<ImportLists> = {
    peers: [{ id: 'thorn', display_name: 'Osric Thornapple', kind: 'human', metadata: {} }],
    aliases: [{ alias: 'slack:U77XQ', peer_id: 'thorn', source: 'test', confidence: 1, verified: true }],
    sessions: [
      { ...nobody, id: 'dm' },
      { ...nobody, id: 'group' },
    ],
    messages: [
      ['dm', 'thorn', 'I have gout'],
      ['dm', 'sage', 'Sorry about the gout'],
      ['group', 'thorn', 'Bring marzipan'],
      ['group', 'ada', 'Ask THÖRNAPPLE about it'],
      ['group', 'ada', 'See you all'],
    ].map(([session_id = '', peer_id = '', content = ''], n) => ({
      session_id,
      peer_id,
      content,
      role: 'user',
      source_message_id: `old:${n}`,
      metadata: {},
    })),
    cards: [{ ...THORN, scope: 'global', scope_id: '', items: ['Vegan'] }],
  };
  const source: ImportSource = { description: { kind: 'test' }, title: 'Import', read: () => [rows] };

  async function mentionedEverywhere(): Promise<{ desk: Desk; unrelated: string; related: string }> {
    const desk = new Desk().alias('irc:ben', 'ben');
    await importFrom(desk, source);
    const unrelated = desk.apply(patch('card-review', { card_replace: ['Vegan'] }));
    const related = desk.apply(addFact('Ada owes Thornapple money'));
    desk.fact('tea', 'Ada likes tea', { evidence_message_ids: [4, 5] });
    desk.approve(desk.propose(patch('card-review', { card_replace: ['Vegan', 'Friend of osric'] })).id);
    desk.reject(desk.propose(addFact("Ada dislikes Thornapple's dog")).id, 'Thornapple has no dog');
    desk.propose(
      patch('consolidation', { new_facts: [{ content: 'Ada rows' }, { content: 'Ada met #TeamThornapple' }] }),
    );
    desk.propose(patch('peer-review', { human_prompts: [{ peer_id: 'ben', question: 'Is Ben U77XQ?' }] }));
    desk.insert('summaries', { id: 's', scope: 'session', scope_id: 'group', content: 'Thornapple came by' });
    desk.say('ada', 'Hello', { session: 'with-thornapple' });
    desk.other.exec(
      String.raw`UPDATE sessions SET title = 'Osric visits', metadata_json = '{"guest": "Thorn\u0061pple"}' WHERE id = 'group'`,
    );
    addCases(desk.store, [{ query: 'money', expected: 'Thornapple' }]);
    const chat = new Chat(desk);
    await chat.recall('What do I owe Thornapple?');
    await chat.turn('Never mind', 'All right');
    while (indexNextBatch(desk.store));
    await refreshSnapshot(desk.store);
    return { desk, unrelated, related };
  }

  test('is listed wherever they appear, then leaves no byte, and is not imported again', async () => {
    const { desk } = await mentionedEverywhere();
    const secrets = 'thorn|osric|U77XQ|gout|marzipan';
    const backup = await backUp(desk.store.db, desk.path, 'manual');
    const preview = previewForget(desk.store, { peer: 'slack:U77XQ' });
    expect([...new Set(preview.items.map(({ kind }) => kind))].sort().join(' ')).toBe(
      'alias bookkeeping card details fact golden_case history index injection message peer proposal question session summary',
    );
    expect(filesWith(desk, secrets)).not.toEqual([]);

    const receipt = await erase(desk, { peer: 'thorn', seen: preview.seen });
    expect(receipt).toMatchObject({ complete: true, kept: 0, backups: [backup], erased: { peer: 1, message: 4 } });
    expect(filesWith(desk, secrets)).toEqual([]);
    await importFrom(desk, source);
    expect(filesWith(desk, secrets)).toEqual([]);
    expect(texts(desk)).toEqual(['See you all', 'Hello', 'Never mind', 'All right']);
    expectReadable(desk);
  });

  test("takes nothing of anyone else's, and only the history that held them can no longer be undone", async () => {
    const { desk, unrelated, related } = await mentionedEverywhere();
    const { history_id } = await erase(desk, { peer: 'thorn' });
    expect([desk.facts(), desk.card(), getFact(desk.store, 'tea')?.evidence_message_ids]).toEqual([
      ['Ada likes tea'],
      ['Vegan'],
      [5],
    ]);
    expect(find(desk.store, operatorScope(desk.store), { in: 'facts', text: 'tea', limit: 5 }).hits).toHaveLength(1);
    for (const id of [related, history_id])
      expect(failureOf(() => desk.undo(id)).message).toContain('cannot be undone');
    desk.undo(unrelated);
    desk.approve(desk.queue()[0] ?? '');
    expect([desk.card(), desk.facts()]).toEqual([[], ['Ada likes tea', 'Ada rows']]);
    desk.apply(addFact('Ada owes Thornapple money'));
    expect(desk.facts()).toContain('Ada owes Thornapple money');
  });

  test('leaves a mention that was unticked, with its history', async () => {
    const { desk, related } = await mentionedEverywhere();
    const keep = previewForget(desk.store, { peer: 'thorn' })
      .items.filter(({ kind }) => kind === 'fact')
      .map(({ key }) => key);
    await erase(desk, { peer: 'thorn', keep });
    expect(desk.facts()).toContain('Ada owes Thornapple money');
    desk.undo(related);
    expect(desk.facts()).toEqual(['Ada likes tea']);
  });

  test.each(['kept', 'undone'])("takes the importer's copy of their card, from an import that was %s", async (fate) => {
    const desk = new Desk().peer('thorn', 'Thornapple');
    const cardOf = (subject_peer_id: string, line: string): ImportRow<'cards'> => ({
      ...THORN,
      subject_peer_id,
      scope: 'global',
      scope_id: '',
      items: [line],
    });
    await importFrom(desk, {
      ...source,
      read: () => [{ cards: [cardOf('thorn', 'Has gout'), cardOf('ada', 'Rows')] }],
    });
    if (fate === 'undone') desk.undo(listHistory(desk.store, {}, { limit: 1 }).items[0]?.id ?? '');
    await erase(desk, { peer: 'thorn' });
    expect([
      filesWith(desk, 'gout'),
      desk.other.prepare('SELECT lines_json FROM desk_imported_cards').pluck().all(),
    ]).toEqual([[], fate === 'kept' ? ['["Rows"]'] : []]);
  });

  test.each([
    ['messages', 'metadata_json', '{"thornapple_peer_card": ["Has gout"]}'],
    ['messages', 'metadata_json', '{"reply_to": 7654321}'],
    ['messages', 'metadata_json', '{"role": "friend of Thornapple"}'],
    ['sessions', 'platform', 'thornapple-bot'],
  ])('is taken out of %s.%s: %s', async (table, column, value) => {
    const desk = new Desk().peer('thorn', 'Thornapple').alias('telegram:7654321', 'thorn');
    desk.say('ada', 'Hello');
    desk.other.prepare(`UPDATE ${table} SET ${column} = ?`).run(value);
    await erase(desk, { peer: 'thorn' });
    expect([filesWith(desk, 'thorn|gout|7654321'), texts(desk)]).toEqual([[], ['Hello']]);
  });

  test.each([
    ['Bob', '我和Bob吃饭', true],
    ['Will', 'It will rain', false],
    ['Al', 'Smith et al. agree', false],
    ['Анна', 'Я видел Анну', false],
    ['Νίκος', 'Είδα τον Νίκο', false],
  ])('called %s is listed for "%s", and ticked only if that is sure', (name, text, ticked) => {
    const desk = new Desk().peer('guest', name);
    const key = `message:${desk.say('ada', text)}`;
    expect(previewForget(desk.store, { peer: 'guest' }).items.find((item) => item.key === key)?.ticked).toBe(ticked);
  });

  test('is not brought back by repeating an import that had been undone', async () => {
    const desk = new Desk().peer('thorn', 'Thornapple');
    const profileHome = scratchFolder();
    writeMemoryFile(profileHome, 'USER.md', 'Rows\n§\nLives with Thornapple');
    await importFrom(desk, markdownSource({ profileHome }));
    desk.undo(listHistory(desk.store, {}, { limit: 1 }).items[0]?.id ?? '');
    await erase(desk, { peer: 'thorn' });
    await importFrom(desk, markdownSource({ profileHome }));
    expect([filesWith(desk, 'thorn'), desk.other.prepare('SELECT content FROM facts').pluck().all()]).toEqual([
      [],
      ['Rows'],
    ]);
  });

  test('is known by the names of the peers merged into them', async () => {
    const desk = new Desk().peer('stray', 'Wobblesworth').alias('irc:w', 'stray');
    desk.apply(patch('peer-review', { peer_merges: [{ from_peer_id: 'stray', to_peer_id: 'ben' }] }));
    desk.say('ada', 'Wobblesworth called');
    await erase(desk, { peer: 'ben' });
    expect(filesWith(desk, 'wobblesworth')).toEqual([]);
  });

  test('does not take with them a namesake, or longer words that their name is in', async () => {
    const desk = new Desk().peer('impostor', 'Ada');
    desk.fact('own', 'Ada rows');
    desk.fact('word', 'Sits on a bench, benevolently');
    const { items, warnings } = previewForget(desk.store, { peer: 'impostor' });
    expect([items.find(({ key }) => key === 'fact:own')?.ticked, warnings[0]]).toEqual([
      false,
      expect.stringContaining('also called'),
    ]);
    for (const peer of ['impostor', 'ben']) await erase(desk, { peer });
    expect(desk.facts()).toHaveLength(2);
  });
});

test('a session goes with the facts that rest on it alone, and a live capture is not imported back', async () => {
  const desk = new Desk();
  const home = scratchFolder();
  new HermesHistory(home).session('night').say('night', ['The safe code is zebrawood', '>Noted']).db.close();
  const chat = new Chat(desk, { session_id: 'night' });
  await chat.recall('The safe code is zebrawood');
  const [said] = await chat.turn('The safe code is zebrawood', 'Noted');
  desk.apply(addFact('Keeps zebrawood as a code', { evidence_message_ids: [said] }));
  desk.apply(patch('card-review', { card_replace: ['Keeps zebrawood as a code.', 'Rows'] }));
  desk.fact('both', 'Owns a safe', { evidence_message_ids: [said ?? 0, desk.say('ada', 'I own a safe')] });
  await erase(desk, { session: 'night' });
  await importFrom(desk, hermesSessionsSource({ hermesHome: home }));
  expect([filesWith(desk, 'zebrawood'), desk.facts(), desk.card(), texts(desk)]).toEqual([
    [],
    ['Owns a safe'],
    ['Rows'],
    ['I own a safe'],
  ]);
  expectReadable(desk);
});

test('a message goes with its quotations and summaries, and from the index of facts that were said beside it', async () => {
  const desk = new Desk();
  const secret = desk.say('ada', 'My passphrase is zebrawood, do not lose it');
  const next = desk.say('ada', 'I like figs');
  desk.fact('figs', 'Likes figs', { evidence_message_ids: [next] });
  const session_summary = { content: 'Shared zebrawood', covered_from_message_id: secret, covered_to_message_id: next };
  desk.apply(patch('reflection', { session_summary }));
  desk.propose(addFact('Has a passphrase', { evidence_message_ids: [secret, next], quote: 'is zebrawood' }));
  while (indexNextBatch(desk.store));
  await erase(desk, { message: secret });
  expect([filesWith(desk, 'zebrawood'), texts(desk), desk.facts()]).toEqual([[], ['I like figs'], ['Likes figs']]);
  expectReadable(desk);
});

test('a fact goes, and neither the mirror nor an import brings it back', async () => {
  const desk = new Desk();
  const hermesHome = scratchFolder();
  writeMemoryFile(hermesHome, 'USER.md', 'Collects zebrawood\n§\nRows');
  const source = (): ImportSource => markdownSource({ hermesHome, userPeer: 'ada', assistantPeer: 'sage' });
  await importFrom(desk, source());
  desk.alias('cli:default', 'ada', true);
  const chat = new Chat(desk, { platform: 'cli', user_id: null, hermes_home: hermesHome });
  await chat.send('start');
  await chat.recall('What do I collect?');
  await chat.turn('Hello');
  const [hit] = find(desk.store, operatorScope(desk.store), {
    in: 'facts',
    where: PAIR,
    text: 'zebrawood',
    limit: 1,
  }).hits;
  await erase(desk, { fact: hit?.row.id });
  await chat.send('start');
  await importFrom(desk, source());
  expect([filesWith(desk, 'zebrawood'), desk.facts()]).toEqual([[], ['Rows']]);
});

test("the Python package's index still finds the right facts after the file is rewritten", async () => {
  const desk = new Desk();
  for (const word of ['apple', 'birch', 'cedar']) desk.fact(word, `Grows ${word}`);
  await erase(desk, { fact: 'apple' });
  const sql = `SELECT id FROM facts_fts JOIN facts ON facts.rowid = facts_fts.rowid WHERE facts_fts MATCH 'cedar'`;
  expect(desk.other.prepare(sql).pluck().all()).toEqual(['cedar']);
});

test('a reader in the way leaves it unfinished and says so, until the file is scrubbed', async () => {
  const desk = new Desk();
  desk.fact('f', 'Collects zebrawood');
  desk.store.db.pragma('busy_timeout = 50');
  desk.other.exec('BEGIN; SELECT count(*) FROM facts');
  const receipt = await erase(desk, { fact: 'f' });
  expect([receipt.complete, receipt.warnings[0], isScrubDue(desk.store)]).toEqual([
    false,
    expect.stringContaining('doctor --fix'),
    true,
  ]);
  desk.other.exec('COMMIT');
  await scrub(desk.store);
  expect([filesWith(desk, 'zebrawood'), isScrubDue(desk.store)]).toEqual([[], false]);
});

test('nothing is erased for a mention that the preview did not show, an unknown key, or two targets', async () => {
  const desk = new Desk();
  const { seen } = previewForget(desk.store, { peer: 'ben' });
  desk.say('ada', 'Ben called');
  const before = desk.rows();
  await expect(erase(desk, { peer: 'ben', seen })).rejects.toThrow('changed since the preview');
  await expect(erase(desk, { peer: 'ben', keep: ['peer:all'] })).rejects.toThrow('not an item');
  await expect(erase(desk, { peer: 'ben', message: 1 })).rejects.toThrow('exactly one');
  expect(desk.rows()).toEqual(before);
});

test('every table that could hold a trace is searched', () => {
  const byOwnRules =
    /^desk_(check_results|history|edits|proposals|changes|asks|memos|imported_cards|fact_(checks|docs|evidence|terms.*)|(message|passage)_terms.*|changed|findings|finding_links|revisits|unexamined|vectors|vector_links)$/;
  const withoutText = [
    'desk_teams',
    'desk_repos',
    'desk_forgotten',
    'desk_turns',
    'desk_indexed_messages',
    'desk_unindexed_passages',
    'desk_imported_messages',
  ];
  const tables = new Desk().store.column<string>(
    `SELECT name FROM sqlite_master WHERE type = 'table' AND name GLOB 'desk_*'`,
  );
  expect(
    tables.filter(
      (name) => !(name in { ...SWEPT_TABLES, ...LEDGERS }) && !byOwnRules.test(name) && !withoutText.includes(name),
    ),
  ).toEqual([]);
});
