import { expect, test } from 'vitest';
import { apiOf } from '../testing/api.ts';
import { Desk } from '../testing/desk.ts';
import { merge } from '../testing/edits.ts';

test('a change of status is refused whole if one fact is not as it was shown', async () => {
  const desk = new Desk();
  const ids = [desk.fact('tea', 'Drinks tea'), desk.fact('home', 'Lives in Porto')];
  const call = await apiOf(desk.store);
  for (const home of [{ content: 'Lives in Ghent' }, { status: 'candidate' }]) {
    const reply = await call('POST', '/api/facts/status', { ids, status: 'retracted', base: { home } });
    expect(reply.statusCode).toBe(409);
  }
  expect(desk.facts()).toHaveLength(2);
});

test('a change of status counts, and touches, only the facts that lacked it', async () => {
  const desk = new Desk();
  const ids = [desk.fact('tea', 'Drinks tea', { status: 'candidate' }), desk.fact('home', 'Lives in Porto')];
  const base = { home: { content: 'Lives in Ghent', status: 'candidate' } };
  const reply = await (await apiOf(desk.store))('POST', '/api/facts/status', { ids, status: 'active', base });
  expect(reply.json()).toMatchObject({ write_count: 1 });
  expect(desk.facts().sort()).toEqual(['Drinks tea', 'Lives in Porto']);
});

test('a kind or a name that changed after it was shown is not overwritten', async () => {
  const desk = new Desk();
  desk.fact('tea', 'Drinks tea', { kind: 'habit' });
  const call = await apiOf(desk.store);
  expect((await call('PATCH', '/api/facts/tea', { kind: 'taste', base_kind: 'note' })).statusCode).toBe(409);
  expect((await call('PATCH', '/api/facts/tea', { kind: 'taste', base_kind: 'habit' })).statusCode).toBe(200);
  expect((await call('PATCH', '/api/peers/ada', { display_name: 'Ada L', base: 'Addie' })).statusCode).toBe(409);
  expect((await call('PATCH', '/api/peers/ada', { display_name: 'Ada L', base: 'Ada' })).statusCode).toBe(200);
});

test('an edit that names a peer exactly does not reach the peer that it was merged into', async () => {
  const desk = new Desk();
  merge(desk, 'ben', 'ada');
  const before = desk.rows();
  const call = await apiOf(desk.store);
  const pair = { peer: 'ben', observer: 'sage', exact: true };
  const replies = [
    await call('PATCH', '/api/peers/ben', { owner: true, exact: true }),
    await call('POST', '/api/facts', { ...pair, content: 'Rows' }),
    await call('PUT', '/api/cards', { ...pair, items: ['Rows'] }),
    await call('PUT', '/api/aliases', { peer: 'ben', alias: 'slack:7', exact: true }),
  ];
  expect(replies.map(({ statusCode }) => statusCode)).toEqual([409, 409, 409, 409]);
  expect(desk.rows()).toEqual(before);
});

test('the refusal of a taken alias names its peer, for the move to name in turn', async () => {
  const reply = await (await apiOf(new Desk().store))('PUT', '/api/aliases', {
    alias: 'telegram:1',
    peer: 'ben',
    base: null,
  });
  expect(reply.json()).toMatchObject({ error: { details: { conflicts: [{ now: ['ada'] }] } } });
});

test("a credential in an edit's reason is not stored", async () => {
  const desk = new Desk();
  const token = `ghp_${'aB3dE6gH9'.repeat(4)}`;
  const ids = [desk.fact('tea', 'Drinks tea')];
  const call = await apiOf(desk.store);
  await call('POST', '/api/facts/status', { ids, status: 'retracted', reason: `Found beside ${token}` });
  const history = (await call('GET', '/api/history')).body;
  expect(history).toContain('Found beside');
  expect(history).not.toContain(token);
});
