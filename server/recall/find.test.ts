import { describe, expect, test } from 'vitest';
import { insertPassage } from '../store/indexes/passages.ts';
import { Desk } from '../testing/desk.ts';
import { Withholding } from './claims.ts';
import { find } from './find.ts';
import { agentScope, operatorScope, type Scope } from './scope.ts';
import { indexNextBatch } from './search/indexer.ts';
import { type Requester, withOwner } from './visibility.ts';

const WITH_OWNER = withOwner('sage');
const WITH_ADA: Requester = { agentId: 'sage', audience: { kind: 'person', peerId: 'ada' } };
const IN_A_GROUP: Requester = { agentId: 'sage', audience: { kind: 'nobody' } };
const TEA = { text: 'tea', limit: 10 };

const idsOf = <Id>({ hits }: { hits: { row: { id: Id } }[] }): Id[] => hits.map(({ row }) => row.id);

describe.each(['indexed', 'not indexed'])('in a store that is %s', (state) => {
  function settled(desk: Desk): Desk {
    while (state === 'indexed' && indexNextBatch(desk.store));
    return desk;
  }

  function withFacts(): Desk {
    const desk = new Desk().peer('echo', 'Echo', 'ai');
    desk.fact('own', 'Drinks green tea');
    desk.fact('old', 'Drank black tea', { status: 'superseded' });
    desk.fact('of ben', 'Hates tea', { subject_peer_id: 'ben' });
    desk.fact('private', 'Hides tea', { observer_peer_id: 'echo' });
    const shared = desk.fact('shared', 'Grows tea', { observer_peer_id: 'echo' });
    desk.insert('desk_grants', { fact_id: shared, share: 'global' });
    return settled(desk);
  }

  test('the operator finds every fact, and an agent only what its audience may hear', () => {
    const { store } = withFacts();
    const found = (scope: Scope, about?: string): string[] =>
      idsOf(find(store, scope, { in: 'facts', about, ...TEA })).sort();
    expect(found(operatorScope(store))).toEqual(['of ben', 'old', 'own', 'private', 'shared']);
    expect(found(agentScope(store, WITH_OWNER), 'ben')).toEqual(['of ben']);
    expect(found(agentScope(store, WITH_ADA), 'ada')).toEqual(['own', 'shared']);
    expect(found(agentScope(store, WITH_ADA), 'ben')).toEqual([]);
    expect(found(agentScope(store, WITH_OWNER))).toEqual([]);
    expect(found(agentScope(store, IN_A_GROUP), 'ada')).toEqual([]);
  });

  test('a filter narrows the facts that an agent finds, and cannot widen them', () => {
    const { store } = withFacts();
    const filters = [
      { observer_peer_id: 'echo' },
      { status: 'superseded' },
      { subject_peer_id: 'ben' },
      { observer_peer_id: 'sage', status: undefined },
    ] as const;
    const scope = agentScope(store, WITH_ADA);
    const found = filters.map((where) => idsOf(find(store, scope, { in: 'facts', about: 'ada', where, ...TEA })));
    expect(found).toEqual([['shared'], [], [], ['own']]);
  });

  test("a person hears only their own messages, from the agent's own conversations, whatever the filter", () => {
    const desk = new Desk().peer('echo', 'Echo', 'ai');
    desk.say('sage', 'Hello');
    const [adas, bens] = [desk.say('ada', 'More tea'), desk.say('ben', 'No tea')];
    desk.say('echo', 'Hello', { session: 'elsewhere' });
    desk.say('ada', 'Secret tea', { session: 'elsewhere' });
    const { store } = settled(desk);
    const found = (requester: Requester, peer_id?: string): number[] =>
      idsOf(find(store, agentScope(store, requester), { in: 'messages', where: { peer_id }, ...TEA }));
    expect([found(WITH_OWNER, 'ben'), found(WITH_ADA), found(WITH_ADA, 'ben'), found(IN_A_GROUP)]).toEqual([
      [bens],
      [adas],
      [],
      [],
    ]);
  });
});

test('an agent finds passages only in its own repository, and only for the owner', () => {
  const desk = new Desk();
  const { store } = desk;
  for (const id of ['here', 'there']) {
    desk.insert('desk_repos', { id, name: id });
    const passage = { origin: id, path: 'README.md', line: 1, committed_at: null, heading: '', content: `Tea ${id}` };
    store.write(() => insertPassage(store, id, passage, ['tea']));
  }
  const found = (scope: Scope): string[] =>
    find(store, scope, { in: 'passages', repoId: 'there', ...TEA }).hits.map(({ row }) => row.content);
  expect(found(operatorScope(store))).toEqual(['Tea there']);
  expect(found(agentScope(store, { ...WITH_OWNER, repoId: 'here' }))).toEqual(['Tea here']);
  expect(found(agentScope(store, WITH_OWNER))).toEqual([]);
  expect(found(agentScope(store, { ...WITH_ADA, repoId: 'here' }))).toEqual([]);
});

test('a withheld fact takes no place among the results', () => {
  const desk = new Desk().peer('echo', 'Echo', 'ai');
  const { store } = desk;
  desk.fact('claimed', 'Tea kettle');
  desk.fact('open', 'Tea is kept in a tin on the top shelf');
  const times = { claimed_at: store.now(), lapses_at: '2026-03-10 09:20:00' };
  desk.insert('desk_claims', { id: 'c', topic: 'kettle', repo_id: '', agent_id: 'echo', holder_id: 'e', ...times });
  const found = (withheld: Withholding | null, limit: number): string[] =>
    idsOf(find(store, agentScope(store, WITH_OWNER, withheld), { in: 'facts', about: 'ada', text: 'tea', limit }));
  const withheld = new Withholding(store, WITH_OWNER, () => false);
  expect([found(null, 1), found(withheld, 1), found(withheld, -1)]).toEqual([['claimed'], ['open'], ['open']]);
  expect(withheld.notices()).toMatchObject([{ topic: 'kettle', holder: 'Echo' }]);
});

test("an episodic note fades by the scope's time, also when the search is repeated", () => {
  const desk = new Desk();
  desk.fact('note', 'Had tea', { kind: 'episodic', created_at: '2026-01-01 00:00:00' });
  const fading = (asOf: string): number | undefined =>
    find(desk.store, { ...operatorScope(desk.store), asOf }, { in: 'facts', ...TEA }).hits[0]?.factors?.[0]?.times;
  expect([fading('2026-01-01 00:00:00'), fading('2026-01-31 00:00:00')]).toEqual([1, 0.5]);
});
