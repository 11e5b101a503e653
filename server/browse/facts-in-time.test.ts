import { describe, expect, test } from 'vitest';
import type { FactDetail, ListedFact } from '../../shared/schemas/browse.ts';
import type { Context } from '../../shared/schemas/context.ts';
import type { Page } from '../../shared/schemas/paging.ts';
import { indexNextBatch } from '../recall/search/indexer.ts';
import { setSetting } from '../store/tables/settings.ts';
import { countUses } from '../store/tables/uses.ts';
import { apiOf } from '../testing/api.ts';
import { Desk, patch } from '../testing/desk.ts';
import { share } from '../testing/edits.ts';

const WHO = 'peer=ada&observer=sage';

/** It is 2026-03-10, at nine in UTC. */
async function dashboard(zone = 'UTC') {
  const desk = new Desk();
  setSetting(desk.store, 'time.zone', zone);
  const call = await apiOf(desk.store);
  const get = async <Reply>(url: string): Promise<Reply> => (await call('GET', `/api/${url}`)).json<Reply>();
  const post = (body: object) => call('POST', '/api/facts', { peer: 'ada', observer: 'sage', ...body });
  return {
    desk,
    call,
    get,
    post,
    add: async (content: string, more = {}): Promise<string> =>
      (await post({ content, ...more })).json<{ fact_id: string }>().fact_id,
    listed: async (url: string): Promise<string[]> =>
      (await get<Page<ListedFact>>(url)).items.map(({ content }) => content),
    told: async (more = ''): Promise<string[]> =>
      (await get<Context>(`context?${WHO}${more}`)).lines.flatMap(({ fact_id, text }) => (fact_id ? text : [])),
  };
}

describe('an end', () => {
  test("lasts through its day in the person's zone, and takes the fact out of prompt and search with no write", async () => {
    const { desk, add, told, listed, get } = await dashboard('America/Los_Angeles');
    const id = await add('Is in Rome', { valid_until: '2026-03-14' });
    const seen = async (): Promise<string[][]> => [
      await told(),
      await told('&query=Rome'),
      await listed('search?q=Rome'),
    ];
    const version = desk.store.version();

    desk.time = new Date('2026-03-15T06:59:59Z');
    const line = '- Is in Rome (2026-03-10, until 2026-03-14)';
    expect(await seen()).toEqual([[line], [line], ['Is in Rome']]);
    desk.time = new Date('2026-03-15T07:00:00Z');
    expect(await seen()).toEqual([[], [], []]);
    expect(desk.store.version()).toBe(version);
    expect(await get(`facts/${id}`)).toMatchObject({ status: 'active', phase: 'ended' });
    expect(await listed('search?q=Rome&include_ended=true')).toEqual(['Is in Rome']);
    expect((await get<Context>(`context?${WHO}&query=Rome`)).omitted).toMatchObject([
      { reason: 'ended', message: 'It has ended: it held until 2026-03-14.' },
    ]);
  });

  test('is exact if it is a time', async () => {
    const { desk, add, told } = await dashboard();
    await add('Is in a meeting', { valid_until: '2026-03-10T12:00:00+01:00' });
    desk.time = new Date('2026-03-10T10:59:59Z');
    expect(await told()).toHaveLength(1);
    desk.time = new Date('2026-03-10T11:00:00Z');
    expect(await told()).toEqual([]);
  });

  test('leaves the place of each ended fact to one that holds', async () => {
    const { desk, listed, told } = await dashboard();
    desk.fact('now', 'Stays at an inn', { created_at: '2025-01-01 00:00:00' });
    desk.other.transaction(() => {
      for (let n = 0; n < 1_200; n += 1)
        desk.insert('desk_fact_dates', {
          fact_id: desk.fact(`f${n}`, `Stays at inn ${n}`),
          side: 'valid_until',
          date: '2026-03-01',
        });
    })();
    while (indexNextBatch(desk.store));
    expect(await listed('search?q=inn')).toEqual(['Stays at an inn']);
    for (const more of ['', '&query=inn', '&query=inn&as_of=2025-06-01'])
      expect(await told(more)).toEqual(['- Stays at an inn (2025-01-01)']);
  });

  test('does not stop the same words from being true again, or twice at once', async () => {
    const { desk, add, listed, told } = await dashboard();
    const past = { valid_from: '2025-05-01', valid_until: '2025-05-09' };
    const [first, again] = [await add('Is in Rome', past), await add('Is in Rome', past)];
    const second = await add('Is in Rome', { valid_until: '2026-03-14' });
    const longer = await add('Is in Rome', { valid_until: '2026-03-20' });
    expect([again, longer, desk.facts()]).toEqual([first, second, ['Is in Rome', 'Is in Rome']]);
    expect(await told()).toEqual(['- Is in Rome (2026-03-10, until 2026-03-20)']);
    expect(await listed('facts?as_of=2025-08-01')).toEqual([]);
  });
});

describe('a replacement', () => {
  test('ends the old fact where the new one starts, and each date gives its own state', async () => {
    const { desk, add, get, listed, told } = await dashboard();
    const ghent = await add('Lives in Ghent', { valid_from: '2020-01-01', pinned: true });
    const porto = await add('Lives in Porto', { valid_from: '2026-03-01', replaces: ghent });
    desk.fact('wrong', 'Lives on a boat', { status: 'retracted' });

    expect(await get<FactDetail>(`facts/${ghent}`)).toMatchObject({ status: 'superseded', valid_until: '2026-02-28' });
    expect(await get<FactDetail>(`facts/${porto}`)).toMatchObject({ pinned: true, replaces: { id: ghent } });
    const states = { '2019-12-31': [], '2026-02-28': ['Lives in Ghent'], '2026-03-01': ['Lives in Porto'] };
    for (const [day, held] of Object.entries(states)) {
      expect(await listed(`facts?as_of=${day}`)).toEqual(held);
      expect(await listed(`search?q=lives&as_of=${day}`)).toEqual(held);
      const lines = await told(`&query=Where+do+I+live&as_of=${day}`);
      expect(lines.map((line) => line.slice(2, line.indexOf(' (')))).toEqual(held);
    }
    expect(await listed('facts?include_ended=true&sort=start&order=asc')).toEqual(['Lives in Ghent', 'Lives in Porto']);
  });

  test('that starts later leaves the old fact in the prompt until then', async () => {
    const { desk, add, told } = await dashboard();
    await add('Works at Acme', { valid_from: '2026-04-01', replaces: desk.fact('old', 'Works at a mill') });
    expect(await told()).toEqual(['- Works at a mill (2026-02-01, until 2026-03-31)']);
    desk.time = new Date('2026-04-01T00:00:00Z');
    expect(await told()).toEqual(['- Works at Acme (2026-04-01)']);
  });
});

test('a fact starts with its first cited message, and a superseded candidate never held', async () => {
  const { desk, listed, told } = await dashboard();
  desk.fact('hens', 'Keeps hens', {
    evidence_message_ids: [desk.say('ada', 'I keep hens', { at: '2025-06-01 10:00:00' })],
  });
  desk.apply(
    patch('consolidation', { supersede_fact_ids: [desk.fact('guess', 'Keeps geese', { status: 'candidate' })] }),
  );
  expect(await told()).toEqual(['- Keeps hens (2025-06-01)']);
  expect([await listed('facts?as_of=2025-05-31'), await listed('facts?as_of=2026-03-01')]).toEqual([
    [],
    ['Keeps hens'],
  ]);
});

test("the past is read under today's sharing", async () => {
  const { desk, add, told } = await dashboard();
  desk.peer('echo', 'Echo', 'ai');
  for (const id of ['open', 'private']) desk.fact(id, `Rows a ${id} boat`, { observer_peer_id: 'echo' });
  share(desk, 'open', 'global');
  for (const id of ['open', 'private']) await add(`Sold the ${id} one`, { observer: 'echo', replaces: id });
  const line = '- Rows a open boat (2026-02-01, until 2026-03-10, from=Echo)';
  expect([await told('&as_of=2026-03-01'), await told('&as_of=2026-03-01&query=boat')]).toEqual([[line], [line]]);
  share(desk, 'open', 'global', 'revoke');
  expect(await told('&as_of=2026-03-01&query=boat')).toEqual([]);
});

test('a date that cannot be read, an end before its start and a wrong replaces are refused, and nothing is written', async () => {
  const { desk, add, post, call } = await dashboard();
  const dated = await add('Takes 10 mg', { valid_from: '2026-03-05' });
  desk.fact('gone', 'Took 5 mg', { status: 'superseded' });
  desk.fact('bens', 'Takes 1 mg', { subject_peer_id: 'ben' });
  const version = desk.store.memoryVersion();
  const adding = (more: object) => post({ content: 'Takes 20 mg', ...more });
  const refusals = [
    [await adding({ valid_until: 'next week' }), /valid_until is "next week", which is not a date/],
    [await adding({ valid_from: '2026-03-02', valid_until: '2026-03-01' }), /valid_until .* is before valid_from/],
    [await adding({ valid_from: '2026-03-01', replaces: dated }), /would end "Takes 10 mg" before its start/],
    [await adding({ replaces: 'nothing' }), /"nothing" is no stored fact/],
    [await adding({ replaces: 'gone' }), /"gone" is superseded/],
    [await adding({ replaces: 'bens' }), /"bens" is about another subject/],
    [
      await call('PATCH', `/api/facts/${dated}`, { content: 'Other', valid_until: '2026-03-04' }),
      /is before valid_from/,
    ],
    [await call('GET', '/api/facts?as_of=2026-02-30'), /as_of is "2026-02-30", which is not a date/],
    [await call('GET', `/api/context?${WHO}&as_of=soon`), /as_of is "soon", which is not a date/],
  ] as const;
  for (const [reply, cause] of refusals)
    expect([reply.statusCode, reply.json<{ error: Error }>().error.message]).toEqual([
      422,
      expect.stringMatching(cause),
    ]);
  expect(desk.store.memoryVersion()).toBe(version);
});

test('dates that were edited in another tab are a conflict', async () => {
  const { desk, call } = await dashboard();
  const base_validity = { valid_from: null, valid_until: null, pinned: false };
  const edit = async (body: object): Promise<number> =>
    (await call('PATCH', '/api/facts/f', { ...body, base_validity })).statusCode;
  desk.fact('f', 'Rows');
  expect([
    await edit({ valid_until: '2026-04-01' }),
    await edit({ pinned: true }),
    await edit({ valid_until: '2026-05-01' }),
  ]).toEqual([200, 200, 409]);
});

test('facts are filtered and sorted by date, pin and use, a page at a time', async () => {
  const { desk, add, listed, get } = await dashboard();
  const a = await add('Boat A', { valid_from: '2024-01-01', valid_until: '2024-06-01' });
  const b = await add('Boat B', { valid_from: '2025-01-01', pinned: true });
  await add('Boat C', { valid_from: '2027-01-01' });
  desk.store.write(() => countUses(desk.store, [a, b, b]));
  const letters = async (url: string): Promise<string> => (await listed(url)).map((text) => text.at(-1)).join('');

  const filters = {
    'pinned=true': 'B',
    'used=false': 'C',
    'phase=ended': 'A',
    'phase=upcoming': 'C',
    'phase=holds': 'B',
    'since=2025-01-01&until=2026-12-31': 'B',
  };
  for (const [filter, wanted] of Object.entries(filters))
    expect([await letters(`facts?${filter}`), await letters(`search?q=boat&status=all&${filter}`)], filter).toEqual([
      wanted,
      wanted,
    ]);
  const orders = { 'sort=uses': 'BAC', 'sort=start': 'CBA', 'sort=start&order=asc': 'ABC' };
  for (const [order, wanted] of Object.entries(orders)) {
    const { next } = await get<Page<ListedFact>>(`facts?${order}&limit=1`);
    expect([await letters(`facts?${order}`), await letters(`facts?${order}&cursor=${next}`)]).toEqual([
      wanted,
      wanted.slice(1),
    ]);
  }
});
