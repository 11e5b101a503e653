import { describe, expect, test } from 'vitest';
import type { ForgetItem, ForgetTarget } from '../../../shared/schemas/forget.ts';
import { markdownSource } from '../../importers/hermes/markdown.ts';
import { addCases } from '../../recall/golden/keep-cases.ts';
import { logInjection } from '../../store/tables/injections.ts';
import { wasHeardBy } from '../../store/tables/sessions.ts';
import { getSetting, setSetting } from '../../store/tables/settings.ts';
import { Chat } from '../../testing/chat.ts';
import { Desk, PAIR, patch, scratchFolder } from '../../testing/desk.ts';
import { editAsPerson } from '../../testing/edits.ts';
import { addFact, column, erase, filesWith, importFrom } from '../../testing/forgetting.ts';
import { writeMemoryFile } from '../../testing/hermes-home.ts';
import { aliasChange, factChanges } from '../edits-in-place.ts';
import { previewForget } from './forget.ts';

const itemsOf = (desk: Desk, target: ForgetTarget, kind: ForgetItem['kind']): [string, boolean][] =>
  previewForget(desk.store, target)
    .items.filter((item) => item.kind === kind)
    .map(({ text, ticked }) => [text, ticked]);

describe("a subagent's note", () => {
  async function report(desk: Desk, session_id: string, result: string): Promise<void> {
    const chat = new Chat(desk, { session_id });
    await chat.turn('Find me a lawyer');
    await chat.send('episode', { task: 'Search', result });
  }

  test.each(['balanced', 'strict'])('goes with its session and no other, under the policy %s', async (policy) => {
    const desk = new Desk();
    desk.insert('desk_settings', { key: 'review.policy', value_json: JSON.stringify(policy) });
    await report(desk, 'one', 'Call Smith and Co');
    await report(desk, 'two', 'Call Jones');
    await erase(desk, { session: 'one' });
    for (const id of desk.queue()) desk.approve(id);
    expect([filesWith(desk, 'smith'), desk.facts()]).toEqual([[], ['Task: Search Result: Call Jones']]);
  });

  test('that names no session is offered with those that were open when it was written', () => {
    const desk = new Desk();
    for (const [id, from, to] of [
      ['one', '09:00', '10:00'],
      ['two', '09:30', '11:00'],
    ] as const) {
      const [created_at, updated_at] = [`2026-02-01 ${from}:00`, `2026-02-01 ${to}:00`];
      desk.insert('sessions', { id, profile_id: 'default', created_at, updated_at });
      desk.say('ada', 'Hello', { session: id });
    }
    for (const time of ['09:10', '09:40', '10:30'])
      desk.fact(time, `Note of ${time}`, { source: 'subagent', created_at: `2026-02-01 ${time}:00` });
    expect(itemsOf(desk, { session: 'one' }, 'fact')).toEqual([
      ['Note of 09:10', true],
      ['Note of 09:40', false],
    ]);
  });
});

describe('an earlier wording', () => {
  const reword = (desk: Desk, id: string, content: string): unknown =>
    editAsPerson(desk, ...factChanges(desk.store, id, { content }));
  const replace = (desk: Desk, id: string, ...contents: string[]): string => {
    desk.apply(
      patch('consolidation', { supersede_fact_ids: [id], new_facts: contents.map((content) => ({ content })) }),
    );
    return String(column(desk, `SELECT id FROM facts WHERE content = '${contents[0]}'`)[0]);
  };

  test('goes from the card with the fact that was reworded', async () => {
    const desk = new Desk();
    desk.fact('f', 'Takes lithium daily');
    desk.apply(patch('card-review', { card_replace: ['Takes lithium daily', 'Rows'] }));
    reword(desk, 'f', 'Takes a medicine');
    await erase(desk, { fact: 'f' });
    expect([filesWith(desk, 'lithium'), desk.card()]).toEqual([[], ['Rows']]);
  });

  test('goes with each fact that was replaced on the way, and their copies', async () => {
    const desk = new Desk();
    desk.fact('f', 'Takes lithium daily');
    desk.setCard(['Takes lithium daily', 'Rows']);
    reword(desk, 'f', 'Takes lithium weekly');
    const fact = replace(desk, replace(desk, 'f', 'Takes quetiapine'), 'Takes a medicine');
    await erase(desk, { fact });
    expect([filesWith(desk, 'lithium|quetiapine'), desk.card()]).toEqual([[], ['Rows']]);
  });

  test('is offered unticked if a patch superseded it while adding several facts', () => {
    const desk = new Desk();
    const fact = replace(desk, desk.fact('f', 'Takes lithium daily'), 'Takes a medicine', 'Rows');
    expect(itemsOf(desk, { fact }, 'fact')).toContainEqual(['Takes lithium daily', false]);
  });

  test('goes from the card with the message that the fact rested on', async () => {
    const desk = new Desk();
    const message = desk.say('ada', 'I am on those pills now');
    desk.fact('f', 'Takes lithium daily', { evidence_message_ids: [message] });
    desk.setCard(['Takes lithium daily']);
    reword(desk, 'f', 'Takes a medicine');
    await erase(desk, { message });
    expect(filesWith(desk, 'lithium')).toEqual([]);
  });
});

describe('a logged turn', () => {
  const logged = (desk: Desk): unknown[] =>
    column(desk, `SELECT session_id || ' ' || query FROM desk_injections ORDER BY seq`);

  test.each(['HIV?', 'yes', '🍆', 'Why not'])('of %s goes with its message, and its like stay', async (text) => {
    const desk = new Desk();
    const ids: (number | undefined)[] = [];
    for (const session_id of ['one', 'one', 'two']) {
      logInjection(desk.store, { ...PAIR, session_id }, text, [], false);
      ids.push((await new Chat(desk, { session_id }).turn(text, `Reply ${ids.length}`))[0]);
    }
    await erase(desk, { message: ids[0] });
    expect(logged(desk)).toEqual([`one ${text}`, `two ${text}`]);
  });

  test('goes with a short message that got no reply', async () => {
    const desk = new Desk();
    const chat = new Chat(desk, { session_id: 'one' });
    for (const query of ['Flu?', 'HIV?']) await chat.recall(query);
    await erase(desk, { message: (await chat.turn('HIV?', ''))[0] });
    expect(logged(desk)).toEqual(['one Flu?']);
  });
});

test('a fact of three letters goes from the history of the card too', async () => {
  const desk = new Desk();
  desk.apply(patch('card-review', { card_replace: ['HIV', 'Rows'] }));
  await erase(desk, { fact: desk.fact('f', 'HIV') });
  expect([filesWith(desk, '"HIV'), desk.card()]).toEqual([[], ['Rows']]);
});

describe('teams and shares', () => {
  function shared(): Desk {
    const desk = new Desk().peer('iris', 'Iris').peer('iris-coach', 'Coach', 'ai');
    desk.fact('f', 'Ada rows');
    desk.insert('desk_teams', { share: 'team:iris-care' });
    for (const agent_id of ['sage', 'iris-coach']) desk.insert('desk_members', { share: 'team:iris-care', agent_id });
    for (const share of ['team:iris-care', 'agent:iris-coach']) desk.insert('desk_grants', { fact_id: 'f', share });
    desk.insert('desk_recall_weights', { agent_id: 'iris-coach', kind: 'note', weight: 2 });
    return desk;
  }
  const counts = (desk: Desk): number[] =>
    ['members', 'grants', 'recall_weights'].map((table) => column(desk, `SELECT 1 FROM desk_${table}`).length);

  test('stay when their ids only have the name in them, and the preview says so', async () => {
    const desk = shared();
    const { warnings } = previewForget(desk.store, { peer: 'iris' });
    await erase(desk, { peer: 'iris' });
    expect(counts(desk)).toEqual([2, 2, 1]);
    expect(warnings).toContainEqual(expect.stringContaining('"team:iris-care"'));
  });

  test.each([
    ['iris', 'agent:iris-coach'],
    ['iris-coach', 'private'],
  ])('after forgetting %s, the default share is %s', async (peer, share) => {
    const desk = shared();
    setSetting(desk.store, 'share_default', 'agent:iris-coach');
    await erase(desk, { peer });
    expect(getSetting(desk.store, 'share_default')).toBe(share);
  });

  test('are listed when they go with their agent', async () => {
    const desk = shared();
    expect(itemsOf(desk, { peer: 'iris-coach' }, 'sharing').map(([text]) => text)).toEqual([
      '1 share of a fact',
      '1 membership of a team or project',
      '1 weight in a recall profile',
    ]);
    await erase(desk, { peer: 'iris-coach' });
    expect(counts(desk)).toEqual([1, 1, 0]);
  });
});

test('a rejection that was unticked still keeps the change out', async () => {
  const desk = new Desk();
  const { id } = desk.propose(addFact('Ada dislikes Ben'));
  desk.reject(id);
  await erase(desk, { peer: 'ben', keep: [`proposal:${id}`] });
  desk.propose(addFact('Ada dislikes Ben'));
  expect(desk.queue()).toEqual([]);
});

test('a card proposal loses only the lines that held it, so its rejection or its other lines last', async () => {
  const desk = new Desk();
  const addLines = (...card_additions: string[]): string =>
    desk.propose(patch('candidate-review', { card_additions })).id;
  desk.peer('thorn', 'Thornapple').setCard(['Rows', 'Knows Thornapple']);
  desk.reject(addLines('Job: spy', 'Owes Thornapple'));
  const waiting = addLines('Pet: cat', 'Likes Thornapple');
  await erase(desk, { peer: 'thorn' });
  addLines('Job: spy');
  expect([desk.queue(), filesWith(desk, 'thorn')]).toEqual([[waiting], []]);
  desk.approve(waiting);
  expect(desk.card()).toEqual(['Rows', 'Pet: cat']);
});

test("the summary of a session that has the person's id is not taken for theirs", async () => {
  const desk = new Desk();
  desk.say('ada', 'Hello', { session: 'ben' });
  desk.insert('summaries', { id: 's', scope: 'session', scope_id: 'ben', content: 'Ada said hello' });
  await erase(desk, { peer: 'ben', keep: ['details:id of ben'] });
  expect(column(desk, 'SELECT id FROM summaries')).toEqual(['s']);
});

test('a session that only loses its id is not offered for reflection again', async () => {
  const desk = new Desk();
  const last = desk.say('ada', 'Hello', { session: 'with-ben' });
  const window = { id: 'w', session_id: 'with-ben', observer_peer_id: 'sage', from_message_id: 1, to_message_id: last };
  desk.insert('desk_windows', window);
  await erase(desk, { peer: 'ben' });
  expect(column(desk, 'SELECT session_id FROM desk_windows')).toEqual(column(desk, 'SELECT id FROM sessions'));
});

test("a forgotten agent's conversations stay closed to other agents, through a later forget too", async () => {
  const desk = new Desk().peer('owl', 'Owl', 'ai');
  for (const peer of ['ada', 'owl']) desk.say(peer, 'Hello');
  desk.other.exec(`UPDATE sessions SET metadata_json = '{"guest": "Ben"}'`);
  for (const peer of ['owl', 'ben']) {
    await erase(desk, { peer });
    expect(wasHeardBy(desk.store, 'chat', 'sage')).toBe(false);
  }
});

test.each([
  ['telegram:77', 'telegram-77'],
  ['telegram-77', 'ben'],
])('forgetting %s after the account has moved warns that %s keeps what it wrote', async (peer, keeper) => {
  const desk = new Desk();
  await new Chat(desk, { user_id: '77' }).turn('I have gout');
  editAsPerson(desk, aliasChange(desk.store, { alias: 'telegram:77', peer: 'ben', verified: true }));
  await new Chat(desk, { user_id: '77' }).turn('It is better');
  expect(previewForget(desk.store, { peer }).warnings).toContainEqual(
    expect.stringMatching(new RegExp(`"telegram:77".*"${keeper}".*keeps`)),
  );
});

describe('an imported card', () => {
  async function imported(desk: Desk, hermesHome: string, ...entries: string[]): Promise<string[]> {
    writeMemoryFile(hermesHome, 'USER.md', entries.join('\n§\n'));
    await importFrom(desk, markdownSource({ profileHome: hermesHome, userPeer: 'ada', assistantPeer: 'sage' }));
    return desk.card();
  }

  test('follows its source after someone on it is forgotten', async () => {
    const [desk, home] = [new Desk().peer('thorn', 'Thornapple'), scratchFolder()];
    await imported(desk, home, 'Rows', 'Lives with Thornapple', 'Vegan');
    await erase(desk, { peer: 'thorn' });
    expect(await imported(desk, home, 'Rows', 'Lives with Thornapple', 'Swims')).toEqual(['Rows', 'Swims']);
    expect(filesWith(desk, 'thorn')).toEqual([]);
  });

  test('follows its source after someone with the same lines is forgotten', async () => {
    const [desk, home] = [new Desk(), scratchFolder()];
    await imported(desk, home, 'Vegan');
    desk.setCard(['Vegan'], { ...PAIR, subject_peer_id: 'ben' });
    await erase(desk, { peer: 'ben' });
    expect(await imported(desk, home, 'Swims')).toEqual(['Swims']);
  });

  test("follows again where an earlier release's forget dropped the importer's copy", async () => {
    const [desk, home] = [new Desk(), scratchFolder()];
    await imported(desk, home, 'Rows', 'Vegan');
    desk.setCard(['Rows', 'Vegan', 'Typed by hand']);
    await erase(desk, { peer: 'ben' });
    desk.other.exec('DELETE FROM desk_imported_cards');
    expect(await imported(desk, home, 'Rows', 'Swims')).toEqual(['Rows', 'Swims', 'Typed by hand']);
  });
});

describe('a forget that names its preview', () => {
  test.each<[string, (desk: Desk) => unknown]>([
    ['the person has written again', (desk) => desk.say('ben', 'One more thing')],
    ['a mention was reworded', (desk) => desk.other.exec(`UPDATE facts SET content = 'Ben owes Ada the house'`)],
    ['a fact of theirs was swapped for another', (desk) => desk.other.exec(`UPDATE facts SET id = 'g' WHERE id = 'b'`)],
    ['a proposal about them arrived', (desk) => desk.propose({ ...addFact('Swims'), subject_peer_id: 'ben' })],
  ])('is refused if %s', async (_, move) => {
    const desk = new Desk();
    desk.say('ben', 'Hello');
    desk.fact('a', 'Ada knows Ben');
    desk.fact('b', 'Rows', { subject_peer_id: 'ben' });
    const { seen } = previewForget(desk.store, { peer: 'ben' });
    move(desk);
    const before = desk.rows();
    await expect(erase(desk, { peer: 'ben', seen })).rejects.toThrow('changed since the preview');
    expect(desk.rows()).toEqual(before);
  });

  test('goes ahead after writes that have nothing to do with it', async () => {
    const desk = new Desk();
    desk.say('ben', 'Hello');
    const { seen } = previewForget(desk.store, { peer: 'ben' });
    await new Chat(desk).turn('I row');
    desk.apply(addFact('Rows'));
    expect(await erase(desk, { peer: 'ben', seen })).toMatchObject({ complete: true });
  });
});

test('the preview lists the records that would go with an unticked item', () => {
  const desk = new Desk();
  desk.fact('f', 'Is unwell', { evidence_message_ids: [desk.say('ada', 'My gout is back again')] });
  addCases(desk.store, [{ query: 'My gout is back again', expected: 'x' }]);
  expect(itemsOf(desk, { fact: 'f' }, 'golden_case')).toEqual([['My gout is back again', false]]);
});
