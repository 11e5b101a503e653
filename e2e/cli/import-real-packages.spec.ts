import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect } from '@playwright/test';
import type { ImportResult } from '../../shared/schemas/imports.ts';
import { IS_LONG } from '../faults/run-size.ts';
import { test } from '../support/fixtures.ts';
import { emptied, npmCommands } from '../support/other-makers.ts';
import { driverFor } from '../support/python-drivers.ts';
import type { Program } from '../support/sandbox.ts';

test.skip(!IS_LONG, 'It installs the real packages, so it is part of npm run test:long.');
test.describe.configure({ timeout: 600_000 });

const contextOf = (memdesk: Program, agent: string): Promise<string> =>
  memdesk.output(['context', '--peer', 'cli:default', '--observer', agent, '--prompt']);

test("the MCP memory server's graph reaches the prompt", async ({ sandbox, memdesk }) => {
  const file = join(sandbox.folder, 'memory.jsonl');
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(
    new StdioClientTransport({
      command: join(npmCommands('@modelcontextprotocol/server-memory@2026.8.31'), 'mcp-server-memory'),
      env: emptied(sandbox, { MEMORY_FILE_PATH: file }).env as Record<string, string>,
      stderr: 'ignore',
    }),
  );
  const entities = [
    { name: 'Noor', entityType: 'person', observations: ['Keeps bees', 'Says "ça va"\non Mondays'] },
    { name: 'Tomas', entityType: 'person', observations: ['Plays the oboe'] },
    { name: 'Acme', entityType: 'organization', observations: ['Makes anvils', 'Is hiring'] },
  ];
  const calls = {
    create_entities: { entities },
    create_relations: { relations: [{ from: 'Noor', to: 'Acme', relationType: 'works_at' }] },
    delete_observations: { deletions: [{ entityName: 'Acme', observations: ['Is hiring'] }] },
  };
  for (const [name, input] of Object.entries(calls)) await client.callTool({ name, arguments: input });
  await client.close();

  const result = await memdesk.json<ImportResult>(['import', 'mcp-memory', file, '--user-peer', 'Noor', '--apply']);
  expect(result.writes.facts_inserted).toBe(5);
  const context = await contextOf(memdesk, 'default');
  for (const fact of ['Keeps bees', 'ça va', 'Acme: Makes anvils', 'Noor works at Acme'])
    expect(context).toContain(fact);
  expect(context).not.toMatch(/oboe|hiring/);
});

test("Mem0's memories reach the prompt until their last day", async ({ sandbox, memdesk }) => {
  const mem0 = driverFor('mem0ai==2.2.1', 'write_mem0.py', sandbox, { MEM0_TELEMETRY: 'False' });
  const memories = [
    { messages: 'Keeps bees in Köln', user_id: 'noor', metadata: { topic: 'hobby' } },
    { messages: [{ role: 'user', name: 'Noor', content: 'Fires the kiln' }], user_id: 'noor', run_id: 'studio' },
    { messages: 'Is in Rome', user_id: 'noor', agent_id: 'guide', expiration_date: '2020-03-14' },
    { messages: 'Rents a shed', user_id: 'noor', expiration_date: '2120-03-14' },
    { messages: 'Plays the oboe', user_id: 'tomas' },
  ];
  const file = sandbox.write('noor.json', await mem0.output(['noor'], { input: JSON.stringify(memories) }));

  const result = await memdesk.json<ImportResult>(['import', 'mem0', file, '--assistant-peer', 'pip', '--apply']);
  expect(result.writes.facts_inserted).toBe(4);
  const context = await contextOf(memdesk, 'pip');
  for (const fact of ['Keeps bees in Köln', 'Fires the kiln', 'Rents a shed']) expect(context).toContain(fact);
  expect(context).not.toMatch(/Rome|oboe/);
});

const owned = (id: string, more: object = {}): object => ({ id, content: `Garden note ${id}.`, owner: 'neo', ...more });

const HOUSEHOLD = {
  query: 'garden',
  agents: ['neo', 'trinity', 'tank', 'smith'],
  teams: [{ id: 'home', members: ['neo', 'trinity', 'tank'] }],
  projects: [{ id: 'beds', team: 'home', members: ['neo', 'tank'] }],
  memories: [
    owned('private'),
    owned('pinned', { pinned: true, type: 'warning' }),
    owned('global', { visibility: ['global'] }),
    owned('agent', { visibility: ['agent:smith'] }),
    owned('team', { visibility: ['team:home'] }),
    owned('bare', { visibility: ['team'], source: { team_id: 'home' } }),
    owned('project', { visibility: ['project:beds'], owner: 'trinity' }),
    owned('unknown', { visibility: ['groups', 'project', 'team:nobody'] }),
    owned('expired', { visibility: ['global'], pinned: true, expires_at: '2020-01-01T00:00:00+02:00' }),
    owned('expiring', { expires_at: '2120-01-01T00:00:00+02:00' }),
    owned('deleted'),
    owned('older', { content: 'The hives are by the gate.' }),
  ],
  supersedes: [['private', 'older']],
  deleted: ['deleted'],
};

for (const form of ['store', 'bundle']) {
  test(`from an AgentMemoryOS ${form}, each agent is told just what it could read there`, async ({
    sandbox,
    memdesk,
  }) => {
    const [home, bundle] = [join(sandbox.folder, 'amos'), join(sandbox.folder, 'bundle.jsonl')];
    const amos = driverFor('agent-memory-os==1.10.1', 'write_agent_memory_os.py', sandbox);
    const printed = await amos.output([home, bundle], { input: JSON.stringify(HOUSEHOLD) });
    const files = (): Buffer[] => readdirSync(home).map((name) => readFileSync(join(home, name)));
    const before = files();
    expect(readFileSync(join(home, 'memories.db-wal')).includes('Garden note')).toBe(true);

    await memdesk.output(['import', 'agent-memory-os', form === 'store' ? home : bundle, '--apply']);
    expect(files()).toEqual(before);
    const notesIn = (text: string): string[] => [...(text.match(/Garden note \w+/g) ?? [])].sort();
    for (const [agent, readable] of Object.entries(JSON.parse(printed) as Record<string, string[]>)) {
      const context = await contextOf(memdesk, agent);
      expect(notesIn(context), agent).toEqual(notesIn(readable.join()));
      expect(context).toContain('Garden note global');
      expect(context).not.toContain('hives');
    }
    const labelled = await memdesk.output(['context', '--peer', 'user', '--observer', 'neo']);
    expect(labelled).toContain('## Pinned facts\n- Garden note pinned. (kind=warning');
  });
}
