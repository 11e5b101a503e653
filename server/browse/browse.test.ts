import { describe, expect, test } from 'vitest';
import { type RouteName, routes } from '../../shared/routes/table.ts';
import type { Page } from '../../shared/schemas/paging.ts';
import { explainContext } from '../agent/explain-context.ts';
import { indexNextBatch } from '../recall/search/indexer.ts';
import { setSetting } from '../store/tables/settings.ts';
import { apiOf, type Call } from '../testing/api.ts';
import { Desk, PAIR, patch } from '../testing/desk.ts';
import { viewFact } from './facts.ts';

const get = async <T = object>(call: Call, url: string): Promise<T> => (await call('GET', url)).json<T>();

async function everyPage(call: Call, url: string): Promise<unknown[]> {
  const items: unknown[] = [];
  for (let cursor: string | null = ''; cursor !== null; ) {
    const page: Page<unknown> = await get(call, `${url}&cursor=${cursor}`);
    items.push(...page.items);
    cursor = page.next;
  }
  return items;
}

test('every list reports its total, and its pages add up to the whole', async () => {
  const desk = new Desk();
  for (let index = 0; index < 60; index += 1) {
    desk.say('ada', `Message about boats ${index}`, { session: `s${index % 9}` });
    desk.fact(`f${index}`, `Boat ${index}`, { updated_at: `2026-02-0${1 + (index % 3)} 10:00:00` });
    desk.peer(`p${index}`, index % 2 ? 'Same name' : 'same name').alias(`a${index}`, `p${index}`);
    desk.setCard(['Line'], { ...PAIR, subject_peer_id: `p${index}` });
    desk.insert('summaries', { id: `m${index}`, scope: 'session', scope_id: 's1', content: 'Boats' });
  }
  const call = await apiOf(desk.store);
  expect(await get(call, '/api/messages')).toMatchObject({
    items: { length: 50 },
    total: 60,
    next: expect.any(String),
  });
  for (const list of [
    'peers?',
    'aliases?',
    'cards?',
    'facts?',
    'sessions?',
    'messages?order=desc',
    'summaries?',
    'questions?',
    'search?q=boat',
  ]) {
    const whole = await get<Page<unknown>>(call, `/api/${list}&limit=-1`);
    expect(whole.total, list).toBeGreaterThan(7);
    expect(await everyPage(call, `/api/${list}&limit=7`), list).toEqual(whole.items);
  }
  expect(await get(call, '/api/messages?session=s1&from_id=20&order=desc')).toMatchObject({
    items: [{ id: 20 }, { id: 11 }, { id: 2 }],
    total: 7,
  });
});

test('a search filters before it limits, whether or not the rows are indexed', async () => {
  const desk = new Desk().peer('echo', 'Echo', 'ai');
  const said = desk.say('ben', 'My old kayak is somewhere in the shed');
  desk.fact('wanted', 'The kayak is somewhere in the shed', { evidence_message_ids: [said] });
  desk.other.transaction(() => {
    for (let index = 0; index < 1_100; index += 1) {
      desk.fact(`f${index}`, 'kayak kayak', { observer_peer_id: 'echo' });
      desk.say('ada', 'kayak kayak');
    }
  })();
  const call = await apiOf(desk.store);
  for (const partial of [true, false]) {
    expect(await get(call, '/api/search?q=kayaks&observer=sage&limit=1')).toMatchObject({
      items: [{ id: 'wanted' }],
      total: 1,
      partial,
    });
    expect(await get(call, '/api/search?q=kayaks&in=messages&peer=ben')).toMatchObject({
      items: [{ id: said, facts: [{ id: 'wanted' }] }],
      partial,
    });
    while (indexNextBatch(desk.store));
  }
});

test('damaged and oversized rows are marked, and every reply still fits its schema', async () => {
  const desk = new Desk();
  desk.say('ada', 'Hello');
  desk.fact('dangling', 'Cites nothing real', { evidence_message_ids: [99] });
  desk.fact('huge', 'long '.repeat(200_000));
  desk.fact('torn', 'Torn');
  desk.setCard([]);
  desk.other.exec(`UPDATE facts SET evidence_json = '[1,' WHERE id = 'torn'; UPDATE cards SET content_json = '{oops';
    UPDATE peers SET metadata_json = 'x'; UPDATE sessions SET metadata_json = 'x'; UPDATE messages SET metadata_json = 'x'`);
  const call = await apiOf(desk.store);
  const damaged = { damaged: expect.any(String) };
  const expected: [RouteName, string, object][] = [
    ['listFacts', '/api/facts', { items: [{ id: 'dangling' }, { shortened: true }, damaged] }],
    ['fact', '/api/facts/dangling', { evidence: [{ message_id: 99, message: null }] }],
    ['fact', '/api/facts/huge', { content: expect.stringMatching(/long $/) }],
    ['peer', '/api/peers/ada', { ...damaged, cards: [damaged], fact_count: 3, message_count: 1 }],
    ['session', '/api/sessions/chat', damaged],
    ['listMessages', '/api/messages', { items: [damaged] }],
    ['context', '/api/context?peer=ada&observer=sage&query=long', { text: expect.stringContaining('(no card)') }],
    ['search', '/api/search?q=torn', { items: [damaged] }],
    ['compare', '/api/peers/ben/comparison?with=ada', { other: { peer: damaged } }],
  ];
  for (const [name, url, parts] of expected)
    expect(routes[name].reply.parse(await get(call, url)), url).toMatchObject(parts);
});

test('the context says why each absent fact is absent', () => {
  const desk = new Desk().peer('echo', 'Echo', 'ai');
  for (let index = 0; index < 8; index += 1)
    desk.fact(`new${index}`, `Filler ${index}`, { created_at: '2026-03-01 00:00:00' });
  desk.fact('old', 'A red kayak');
  desk.fact('gone', 'A blue kayak', { status: 'retracted' });
  desk.fact('theirs', 'A green kayak', { observer_peer_id: 'echo' });
  desk.fact('maybe', 'A pink kayak', { status: 'candidate' });
  const { id } = desk.propose(patch('consolidation', { new_facts: [{ content: 'A grey kayak' }] }));
  const reasons = (more: object): object => {
    const { omitted } = explainContext(desk.store, { peer: 'ada', observer: 'sage', ...more });
    return Object.fromEntries(omitted.map(({ fact_id, proposal_id, reason }) => [proposal_id ?? fact_id, reason]));
  };

  const always = { gone: 'retracted', theirs: 'other_observer', maybe: 'candidate', [id]: 'pending' };
  expect(reasons({ query: 'kayak' })).toEqual(always);
  expect([reasons({ about: 'gone' }), reasons({})]).toEqual([{ gone: 'retracted' }, {}]);
  setSetting(desk.store, 'context.budget', 100);
  expect(reasons({ query: 'filler', about: 'kayak' })).toMatchObject({ ...always, old: 'not_matched' });
});

describe('edits in place', () => {
  test("a fact's page traces it from its author's wording to its approval and its rewording", async () => {
    const desk = new Desk();
    desk.fact('old', 'Has a goat');
    const { id, changes } = desk.propose(
      patch('consolidation', { supersede_fact_ids: ['old'], new_facts: [{ content: 'Has 4 goats' }] }),
    );
    const factId = changes[0]?.op === 'replace_fact' ? changes[0].new_fact_id : '';
    expect(viewFact(desk.store, 'old')).toMatchObject({ origin: null, pending_proposal_ids: [id] });
    desk.edit(id, 'c1', { content: 'Has 2 goats' });
    desk.approve(id);
    const call = await apiOf(desk.store);
    await call('PATCH', `/api/facts/${factId}`, { content: 'Has 3 goats', base: 'Has 2 goats' });
    expect(
      (await call('PATCH', `/api/facts/${factId}`, { content: 'Has 9 goats', base: 'Has 2 goats' })).statusCode,
    ).toBe(409);

    expect(viewFact(desk.store, factId)).toMatchObject({
      content: 'Has 3 goats',
      origin: { author: 'sage', proposal_id: id },
      approval: { actor: 'reviewer' },
      earlier_wordings: ['Has 4 goats', 'Has 2 goats'],
      replaces: { id: 'old' },
    });
    expect(viewFact(desk.store, 'old').replaced_by?.id).toBe(factId);
  });

  test.each([
    ['POST', '/api/facts', { peer: 'ada', observer: 'sage', content: 'Sails' }],
    ['PATCH', '/api/facts/f', { kind: 'hobby' }],
    ['POST', '/api/facts/status', { ids: ['f', 'g'], status: 'retracted' }],
    ['PUT', '/api/cards', { peer: 'ada', observer: 'sage', items: ['Rower'], base: [] }],
    ['PUT', '/api/aliases', { alias: 'matrix:@a/b', peer: 'ada', base: null }],
    ['PUT', '/api/aliases', { alias: 'telegram:1', peer: 'ben' }],
    ['PUT', '/api/aliases', { alias: 'telegram:1', peer: 'ada', verified: false }],
    ['PATCH', '/api/peers/ada', { display_name: 'Ada L.', owner: true }],
    ['POST', '/api/peers/ada/merge', { into: 'ben' }],
  ] as const)('%s %s is one history entry, which undo reverses', async (method, url, body) => {
    const desk = new Desk();
    desk.fact('f', 'Rows');
    desk.fact('g', 'Swims');
    const call = await apiOf(desk.store);
    const before = [desk.rows(), await get(call, '/api/peers')];
    expect((await call(method, url, body)).json()).toMatchObject({ history_id: 'h1' });
    expect(desk.rows()).not.toEqual(before[0]);
    expect(desk.undo('h1').diff.length).toBeGreaterThan(0);
    expect([desk.rows(), await get(call, '/api/peers')]).toEqual(before);
  });

  test.each([
    ['POST', '/api/facts', { peer: 'ada', observer: 'sage', content: ' ' }, 'must not be blank'],
    ['POST', '/api/facts/status', { ids: ['nope'], status: 'active' }, 'no fact "nope"'],
    ['PUT', '/api/cards', { peer: 'ada', observer: 'sage', items: ['A'], base: ['Gone'] }, 'has changed since'],
    ['PUT', '/api/aliases', { alias: 'ben', peer: 'ada' }, 'id of another peer'],
    ['PUT', '/api/aliases', { alias: 'telegram:1', peer: 'ben', base: null }, 'already an alias of Ada'],
    ['POST', '/api/peers/ada/merge', { into: 'telegram:1' }, 'into itself'],
    ['PATCH', '/api/settings', { 'review.policy': 'auto', 'context.budget': 5 }, 'context.budget must be at least 100'],
    ['PATCH', '/api/settings', { budget: 500 }, 'review.policy, '],
  ] as const)('a bad %s %s is refused with its cause', async (method, url, body, cause) => {
    const call = await apiOf(new Desk().store);
    expect((await call(method, url, body)).json<{ error: Error }>().error.message).toContain(cause);
    expect(await get(call, '/api/status')).toMatchObject({ counts: { history: 0 } });
    expect(await get(call, '/api/settings')).toMatchObject({ settings: { 'review.policy': 'balanced' } });
  });
});
