import { describe, expect, test } from 'vitest';
import type { Proposal, ProposalSummary } from '../../shared/schemas/proposals.ts';
import { apiOf, type Call } from '../testing/api.ts';
import { Desk, patch } from '../testing/desk.ts';

function stating(desk: Desk, ...texts: string[]): object {
  const new_facts = texts.map((content) => ({ content, evidence_message_ids: [desk.say('ada', content)] }));
  return patch('consolidation', { new_facts });
}

async function listed(call: Call, status = 'pending'): Promise<ProposalSummary[]> {
  return (await call('GET', `/api/proposals?status=${status}`)).json<{ items: ProposalSummary[] }>().items;
}

const NAMINGS: [string, (seen: ProposalSummary) => object][] = [
  ['its flags', ({ revision, flag_keys }) => ({ revision, flag_keys })],
  ['how many flags it had', ({ revision, flag_count }) => ({ revision, flag_count })],
  ['only its revision', ({ revision }) => ({ revision })],
];

describe.each(NAMINGS)('an approval that names %s', (_name, naming) => {
  const approveAll = async (call: Call, seen: ProposalSummary[]) =>
    (
      await call('POST', '/api/proposals/approve', { proposals: seen.map((one) => ({ id: one.id, ...naming(one) })) })
    ).json<{ results: object[] }>().results;

  test('is held in bulk if a flag has come since the list, and goes through once that is seen', async () => {
    const desk = new Desk();
    const call = await apiOf(desk.store);
    for (const text of ['Ada keeps bees', 'Ada rows']) desk.propose(stating(desk, text));
    const seen = await listed(call);
    desk.fact('no', 'Ada keeps no bees');
    expect(await approveAll(call, seen)).toMatchObject([
      { history_id: null, error: { code: 'conflict', message: expect.stringContaining('Ada keeps no bees') } },
      { history_id: 'h1', error: null },
    ]);
    expect(await approveAll(call, await listed(call))).toMatchObject([{ history_id: 'h2' }]);
  });

  test('is refused by itself too', async () => {
    const desk = new Desk();
    const call = await apiOf(desk.store);
    desk.propose(stating(desk, 'Ada keeps bees'));
    const open = async () => (await call('GET', '/api/proposals/p1')).json<Proposal>();
    const seen = await open();
    desk.fact('no', 'Ada keeps no bees');
    expect((await call('POST', '/api/proposals/p1/approve', naming(seen))).statusCode).toBe(409);
    expect((await call('POST', '/api/proposals/p1/approve', naming(await open()))).statusCode).toBe(200);
  });
});

test('a flag that takes the place of another has not been seen', async () => {
  const desk = new Desk();
  const call = await apiOf(desk.store);
  desk.fact('hives', 'Ada does keep bees');
  const { revision, flag_keys, flag_count } = desk.propose(stating(desk, 'Ada keeps bees'));
  desk.other.exec(`UPDATE facts SET content = 'Ada keeps no bees'`);
  expect([flag_count, desk.view('p1').flag_count]).toEqual([1, 1]);
  expect((await call('POST', '/api/proposals/p1/approve', { revision, flag_keys })).statusCode).toBe(409);
});

test.each(['reject', 'rebase'])('a request to %s a proposal that was edited elsewhere is refused', async (act) => {
  const desk = new Desk();
  const call = await apiOf(desk.store);
  const { revision } = desk.propose(stating(desk, 'Rows'));
  desk.edit('p1', 'c1', { content: 'Rows on Sundays' });
  expect((await call('POST', `/api/proposals/p1/${act}`, { revision })).statusCode).toBe(409);
  expect((await call('POST', `/api/proposals/p1/${act}`)).statusCode).toBe(200);
});

test('an edit of card additions keeps a line that another writer added meanwhile', async () => {
  const desk = new Desk();
  const call = await apiOf(desk.store);
  desk.setCard(['Name: Ada']);
  desk.propose(patch('candidate-review', { card_additions: ['Lives in Leeds'] }));
  desk.setCard(['Pet: cat', 'Name: Ada']);
  await call('PATCH', '/api/proposals/p1/changes/c1', { base: ['Name: Ada'], items: ['Name: Ada', 'Lives in York'] });
  desk.approve('p1');
  expect(desk.card()).toEqual(['Pet: cat', 'Name: Ada', 'Lives in York']);
});

test('counts and titles are of what is written', async () => {
  const desk = new Desk();
  const call = await apiOf(desk.store);
  desk.propose(stating(desk, 'Rows', 'Sails', 'Swims', 'Dives'));
  desk.edit('p1', 'c2', { content: 'Rows' });
  expect(desk.edit('p1', 'c3', { decision: 'reject' })).toMatchObject({ accepted_count: 3, write_count: 2 });
  desk.approve('p1');
  expect(await listed(call, 'applied')).toMatchObject([{ title: 'Ada: add 2 facts', write_count: 2 }]);
  expect(desk.view('p1').changes.map(({ noop }) => noop)).toEqual([false, true, false, false]);
});

test("skipping a card's only changed line is a rejection", () => {
  const desk = new Desk();
  desk.setCard(['Name: Ada']);
  desk.propose(patch('candidate-review', { card_additions: ['Job: spy'] }));
  expect(desk.edit('p1', 'c1', { items: ['Name: Ada'] }).write_count).toBe(0);
  desk.approve('p1');
  expect(desk.view('p1').status).toBe('rejected');
});
