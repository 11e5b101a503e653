import { expect, test } from 'vitest';
import { callerOf, conversationSchema, enrol } from '../../agent/caller.ts';
import { OPERATOR } from '../../review/draft.ts';
import { editDraft, mergeChange } from '../../review/edits-in-place.ts';
import { submit } from '../../review/submit.ts';
import { Desk } from '../../testing/desk.ts';
import { Home, jsonLines } from '../../testing/imports/other-programs.ts';

/** A store whose only agent is not Sage. */
function agentless(): Desk {
  const desk = new Desk();
  desk.other.exec(`DELETE FROM peers WHERE id = 'sage'`);
  return desk;
}

/** Has a first conversation at the terminal, and returns what the agent is told there. */
function chat(desk: Desk, agent: string): string {
  const caller = callerOf(desk.store, conversationSchema.parse({ session_id: agent, platform: 'cli', agent }));
  enrol(desk.store, caller);
  return desk.context(undefined, { subject_peer_id: caller.user.id, observer_peer_id: caller.agentId });
}

function mem0(home: Home, ...rows: object[]): string[] {
  return ['mem0', home.write('mem0.json', JSON.stringify(rows.map((row) => ({ id: JSON.stringify(row), ...row }))))];
}

test.each([
  ['claude-code', '.claude/projects/-app/memory/tea.md', false],
  ['gemini', '.gemini/GEMINI.md', true],
  ['default', 'notes.md', true],
])('%s is told its memory, whether the import or the first chat comes first', async (agent, file, isNamed) => {
  for (const chatsFirst of [true, false]) {
    const desk = agentless();
    const home = new Home(desk.path);
    const path = home.write(file, 'Drinks oolong');
    if (chatsFirst) chat(desk, agent);
    await home.import(...(isNamed ? ['markdown', path] : ['claude-code']));
    expect(chat(desk, agent)).toContain('Drinks oolong');
  }
});

test("Mem0's one user and agent are those that the store knows, and a second user is not", async () => {
  const desk = agentless();
  const home = new Home(desk.path);
  chat(desk, 'claude-code');
  const { warnings } = await home.import(...mem0(home, { memory: 'Rows', user_id: 'u1', agent_id: 'helper' }));
  await home.import(...mem0(home, { memory: 'Sails', user_id: 'u2' }));
  expect(warnings.join()).toMatch(/"u1" is taken to be you.*"claude-code" gets/);
  expect(chat(desk, 'claude-code')).toMatch(/^(?![^]*Sails)[^]*Rows/);
  expect(desk.facts('active', 'u2')).toEqual(['Sails']);
});

test('several users and agents each keep their own memories', async () => {
  const home = new Home();
  const rows = [
    { memory: 'Rows', user_id: 'ada', agent_id: 'pip' },
    { memory: 'Sails', user_id: 'pip', agent_id: 'kit' },
    { memory: 'Dives' },
  ];
  const { facts } = await home.plan(...mem0(home, ...rows), '--user-peer', 'ada', '--assistant-peer', 'pip');
  expect(facts.map((fact) => `${fact.subject_peer_id} ${fact.observer_peer_id}`)).toEqual([
    'ada pip',
    'mem0-pip kit',
    'ada pip',
  ]);
});

test('among several people, the import asks which is the user, and the flag answers', async () => {
  const desk = agentless();
  const home = new Home(desk.path);
  chat(desk, 'codex');
  const person = (name: string, said: string): object => ({
    type: 'entity',
    name,
    entityType: 'Person',
    observations: [said],
  });
  const file = home.write('memory.jsonl', jsonLines([person('Noor', 'Rows'), person('Tomas', 'Sails')]));
  expect((await home.plan('mcp-memory', file)).warnings.join()).toContain('Which of "Noor", "Tomas" are you?');
  await home.import('mcp-memory', file, '--user-peer', 'noor');
  expect(chat(desk, 'codex')).toMatch(/^(?![^]*Sails)[^]*Rows/);
});

test('a rerun after a merge adds nothing', async () => {
  const desk = new Desk();
  const home = new Home(desk.path);
  const source = mem0(home, { memory: 'Rows', user_id: 'noor' }, { memory: 'Sails', user_id: 'tomas' });
  await home.import(...source);
  submit(desk.store, editDraft([mergeChange('noor', 'ada')]), OPERATOR, 'apply');
  expect((await home.import(...source)).history_id).toBeNull();
  expect(desk.facts()).toEqual(['Rows']);
});

test('a rerun that names the default peers adds nothing', async () => {
  const home = new Home();
  const source = mem0(home, { memory: 'Rows' });
  await home.import(...source);
  expect((await home.import(...source, '--user-peer', 'user', '--assistant-peer', 'default')).history_id).toBeNull();
});

test('one id for both peers is refused', async () => {
  const home = new Home();
  const source = [...mem0(home, { memory: 'Rows' }), '--user-peer', 'pip', '--assistant-peer', 'pip'];
  await expect(home.plan(...source)).rejects.toThrow('its own id');
});
