import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { grantsOf } from '../../store/tables/grants.ts';
import { allTeams } from '../../store/tables/teams.ts';
import { Desk } from '../../testing/desk.ts';
import { amosBundle, amosMemory, Home, jsonLines } from '../../testing/imports/other-programs.ts';

const TEAMS = [
  { kind: 'project', id: 'beds', team_id: 'home', members: ['neo'] },
  { kind: 'team', id: 'home', members: ['neo', 'trinity'] },
];

const bundleIn = (home: Home, ...records: object[]): string[] => [
  'agent-memory-os',
  home.write('bundle.jsonl', amosBundle(records)),
];

test("the MCP server's people are peers, and other entities go in front of their text", async () => {
  const home = new Home();
  const graph = [
    { type: 'entity', name: 'default_user', entityType: 'person', observations: ['Rows', ' '] },
    { type: 'entity', name: 'Tomas', entityType: 'person', observations: ['Rows'] },
    { type: 'entity', name: 'tomas', entityType: 'cat', observations: ['Purrs'] },
    { type: 'relation', from: 'Tomas', to: 'Acme', relationType: 'works_at' },
    { type: 'relation', from: 'Acme', to: 'Ghent', relationType: 'isBasedIn' },
  ];
  const { facts } = await home.plan('mcp-memory', home.write('memory.json', jsonLines(graph)));
  expect(facts.map((fact) => [fact.subject_peer_id, fact.content])).toEqual([
    ['cli-default', 'Rows'],
    ['Tomas', 'Rows'],
    ['cli-default', 'tomas: Purrs'],
    ['Tomas', 'Tomas works at Acme'],
    ['cli-default', 'Acme is based in Ghent'],
  ]);
});

test("Mem0's times are converted, its last day ends in UTC, and a cut list is pointed out", async () => {
  const home = new Home();
  const planOf = (json: object): ReturnType<Home['plan']> =>
    home.plan('mem0', home.write('m.json', JSON.stringify(json)));
  const row = { id: 'a', memory: 'Rows', user_id: 'ada', agent_id: null, run_id: 'r1', metadata: null };
  const dated = { ...row, created_at: '2026-03-02T23:00:00.123456-08:00', expiration_date: '2026-03-14' };
  expect(await planOf({ results: [dated], count: 2, next: 'page 2' })).toMatchObject({
    facts: [{ subject_peer_id: 'ada', created_at: '2026-03-03 07:00:00', valid_until: '2026-03-14 23:59:59' }],
    sessions: [{ external_id: 'r1' }],
    warnings: expect.arrayContaining([expect.stringContaining('only one page')]),
  });
  const twenty = Array.from({ length: 20 }, (_, id) => ({ ...row, id, created_at: null }));
  expect((await planOf(twenty)).warnings.join()).toContain('top_k');
  await expect(planOf({ results: [row, { id: 'b', text: 'Sails' }] })).rejects.toThrow('results[1].memory is required');
  await expect(planOf([{ ...row, expiration_date: '3/4/26' }])).rejects.toThrow('not a date');
});

test("AgentMemoryOS' visibility, expiry and pins carry over, and are undone with the import", async () => {
  const desk = new Desk().alias('cli:default', 'ada');
  const home = new Home(desk.path);
  const neo = { owner: 'neo' };
  const source = bundleIn(
    home,
    amosMemory('Private', { ...neo, pinned: 1, expires_at: '2120-01-01T00:00:00+00:00' }),
    amosMemory('Global', neo, ['global']),
    amosMemory('Named', neo, ['agent:sage', 'groups', 'repo:app']),
    amosMemory('Team', { ...neo, source: '{"team_id": "home"}' }, ['team']),
    amosMemory('Project', { owner: 'trinity' }, ['project:beds']),
    amosMemory('Expired', { ...neo, pinned: 1, expires_at: '2020-01-01T00:00:00+00:00' }),
    amosMemory('Older', neo),
    amosMemory('Snapshot', { ...neo, type: 'snapshot' }),
    amosMemory('Scoped', { ...neo, scope: 'global' }),
    { kind: 'link', src_id: 'Private', dst_id: 'Older', relation: 'supersedes' },
    ...TEAMS,
  );
  const sharing = (): unknown[] =>
    desk.other.prepare('SELECT share FROM desk_grants UNION ALL SELECT share FROM desk_members').all();
  const before = desk.rows();
  const { history_id } = await home.import(...source);
  const told = async (agent: string): Promise<string[]> =>
    (
      (await home.told(agent)).match(/\b(?:Private|Global|Named|Team|Project|Expired|Older|Snapshot|Scoped)\b/g) ?? []
    ).sort();
  expect([await told('neo'), await told('trinity'), await told('sage')]).toEqual([
    ['Global', 'Named', 'Private', 'Project', 'Team'],
    ['Global', 'Project', 'Team'],
    ['Global', 'Named'],
  ]);
  expect([desk.facts('active', 'neo'), desk.facts('superseded')]).toEqual([['Scoped'], ['Older']]);
  expect([desk.rows().desk_pins?.length, sharing().length]).toEqual([2, 7]);

  desk.undo(history_id ?? '');
  expect([desk.rows(), sharing(), allTeams(desk.store)]).toEqual([before, [], []]);
});

test('a local team of the same name gains no memory, and an unnamed owner is no other agent', async () => {
  const desk = new Desk();
  const home = new Home(desk.path);
  await home.json('teams', 'create', 'home', 'sage');
  const memories = [amosMemory('Team', { owner: 'neo' }, ['team:home']), amosMemory('Own', { owner: 'sage' })];
  const source = bundleIn(home, ...memories, amosMemory('Unnamed'), ...TEAMS);
  expect(await home.plan(...source)).toMatchObject({
    facts: [{ shares: ['agent:neo', 'agent:trinity'] }, {}, { observer_peer_id: 'default' }],
    counts: expect.not.objectContaining({ teams: expect.anything() }),
    warnings: expect.arrayContaining([expect.stringContaining('"team:home" has other members here')]),
  });
});

test('a rerun proposes what was deleted, superseded or made private, and leaves a deleted team out', async () => {
  const desk = new Desk().alias('cli:default', 'ada');
  const home = new Home(desk.path);
  const kept = [amosMemory('Older'), ...TEAMS];
  const first = bundleIn(
    home,
    ...kept,
    amosMemory('Deleted'),
    amosMemory('Absent'),
    amosMemory('Shared', {}, ['global']),
  );
  const shared = (await home.plan(...first)).facts.at(-1)?.id ?? '';
  await home.import(...first);
  await home.json('teams', 'delete', 'home');
  const link = { kind: 'link', src_id: 'Shared', dst_id: 'Older', relation: 'supersedes' };
  const second = bundleIn(home, ...kept, { kind: 'tombstone', id: 'Deleted' }, amosMemory('Shared'), link);
  const { proposal_ids } = await home.import(...second);
  expect(desk.facts()).toHaveLength(4);
  desk.approve(proposal_ids[0] ?? '');
  expect([desk.facts(), grantsOf(desk.store, shared), allTeams(desk.store)]).toEqual([['Absent', 'Shared'], [], []]);
});

test('an old store is read with its WAL, and no byte beside it changes', async () => {
  const home = new Home();
  const folder = dirname(home.amosStore(['Rows']));
  const files = (): Buffer[] => readdirSync(folder).map((name) => readFileSync(join(folder, name)));
  const before = files();
  await home.import('agent-memory-os', folder);
  expect([await home.told('default'), files()]).toEqual([expect.stringContaining('Rows'), before]);
});

test('a database that is cut off or is another, a newer bundle and an empty folder are refused', async () => {
  const home = new Home();
  const other = new Desk();
  other.close();
  const bytes = readFileSync(other.path);
  const refusals = [
    [other.path, 'no table of memories'],
    ...[7, 8_192, bytes.length - 100].map((size) => [home.write(`${size}.db`, bytes.subarray(0, size)), 'cut off']),
    [home.write('new.jsonl', '{"kind":"bundle","version":4}'), 'version must be at most 3'],
    [home.write('odd.jsonl', amosBundle([{ kind: 'Memory' }])), 'kind must be one of'],
    [home.folder, 'no database named memories.db'],
  ];
  for (const [path = '', why] of refusals) await expect(home.import('agent-memory-os', path)).rejects.toThrow(why);
  expect(existsSync(home.db)).toBe(false);
});
