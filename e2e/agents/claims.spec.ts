import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect } from '@playwright/test';
import Database from 'better-sqlite3';
import { MEMDESK_BIN, test } from '../support/fixtures.ts';
import { startPluginHost } from '../support/plugin-host.ts';

const CLAIMED = 'The risk guard rejects large orders';
const UNRELATED = 'The bakery rejects cards';

interface Agent {
  tool(name: string, args: Record<string, unknown>): Promise<Record<string, unknown>>;
  /** What it is told before a turn. */
  recall(query: string): Promise<string>;
  shutDown(): Promise<unknown>;
}

test('Hermes and an MCP client race for a claim, and the loser gets the work back when it ends in any way', async ({
  sandbox,
  memdesk,
  python: _skipsWithoutPython,
}) => {
  const hermes_home = sandbox.env.HERMES_HOME ?? '';
  await memdesk.output(['install-shim']);
  await memdesk.output(['config', 'set', 'share_default', 'global']);
  const host = startPluginHost(sandbox, hermes_home);
  const running = new Set<Agent>();
  let sessions = 0;

  async function hermes(): Promise<Agent> {
    const hooks = host.agent(`window ${++sessions}`);
    await hooks('initialize', [`chat-${sessions}`], { hermes_home, platform: 'cli', agent_identity: 'default' });
    return {
      tool: async (name, args) => JSON.parse(await hooks('handle_tool_call', [name, args])) as Record<string, unknown>,
      recall: (query) => hooks('prefetch', [query], { session_id: `turn-${++sessions}` }),
      shutDown: () => hooks('shutdown'),
    };
  }

  async function mcp(): Promise<Agent> {
    const client = new Client({ name: 'test', version: '1' });
    const env = sandbox.env as Record<string, string>;
    await client.connect(
      new StdioClientTransport({ command: process.execPath, args: [MEMDESK_BIN, 'mcp', '--agent', 'pip'], env }),
    );
    const tool: Agent['tool'] = async (name, args) =>
      (await client.callTool({ name, arguments: args })).structuredContent as Record<string, unknown>;
    return {
      tool,
      recall: async (query) => String((await tool('memory_context', { query })).context),
      shutDown: () => client.close(),
    };
  }

  const start = async (launch: () => Promise<Agent>): Promise<Agent> => {
    const agent = await launch();
    running.add(agent);
    return agent;
  };
  const stop = (agent: Agent): Promise<unknown> => {
    running.delete(agent);
    return agent.shutDown();
  };
  const claim = async (agent: Agent): Promise<unknown> =>
    (await agent.tool('memory_claim', { topic: 'risk guard' })).claimed;
  /** Whether search and injection each have the claimed fact. Both must always have the other. */
  async function hears(agent: Agent): Promise<boolean[]> {
    const query = 'What rejects things?';
    const told = [JSON.stringify(await agent.tool('memory_search', { query })), await agent.recall(query)];
    for (const text of told) expect(text).toContain(UNRELATED);
    for (const text of told) expect(text.includes('risk guard')).toBe(true);
    return told.map((text) => text.includes(CLAIMED));
  }

  try {
    const [plugin, client] = [await start(hermes), await start(mcp)];
    for (const content of [CLAIMED, UNRELATED]) await plugin.tool('memory_conclude', { content });
    await hears(client);

    for (let race = 0; race < 5; race += 1) {
      const won = await Promise.all([plugin, client].map(claim));
      expect(won).toEqual(expect.arrayContaining([false, true]));
      const [winner, loser] = won[0] ? [plugin, client] : [client, plugin];
      expect([await hears(winner), await hears(loser)]).toEqual([
        [true, true],
        [false, false],
      ]);
      await winner.tool('memory_release', {});
      expect(await hears(loser)).toEqual([true, true]);
    }

    await claim(client);
    expect(await hears(plugin)).toEqual([false, false]);
    const db = new Database(join(hermes_home, 'memory/local_memory.sqlite'));
    db.exec(`UPDATE desk_claims SET lapses_at = datetime(lapses_at, '-30 minutes')`).close();
    expect(await hears(plugin)).toEqual([true, true]);

    expect(await claim(client)).toBe(true);
    await stop(client);
    await expect.poll(() => hears(plugin)).toEqual([true, true]);

    const next = await start(mcp);
    await claim(plugin);
    expect(await hears(next)).toEqual([false, false]);
    await stop(plugin);
    await expect.poll(() => hears(next)).toEqual([true, true]);
  } finally {
    await Promise.all([...running].map(stop));
    host.process.kill();
  }
});
