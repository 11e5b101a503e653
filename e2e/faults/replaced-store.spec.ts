import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect } from '@playwright/test';
import type { Message } from '../../shared/schemas/rows.ts';
import { startBridge } from '../support/bridge.ts';
import { MEMDESK_BIN, test } from '../support/fixtures.ts';
import { startPluginHost } from '../support/plugin-host.ts';
import type { Program } from '../support/sandbox.ts';

test.skip(process.platform === 'win32', 'Windows does not let an open file be deleted.');

async function said(memdesk: Program, ...flags: string[]): Promise<string[]> {
  const messages = await memdesk.json<Message[]>(['messages', ...flags]);
  return messages.filter(({ role }) => role === 'user').map(({ content }) => content);
}

function removeStore(db: string): void {
  for (const suffix of ['', '-wal', '-shm']) rmSync(db + suffix, { force: true });
}

for (const [how, act] of Object.entries<(db: string, backup: string, memdesk: Program) => unknown>({
  deleted: removeStore,
  'renamed over': (db, backup) => renameSync(backup, db),
  restored: (db, backup, memdesk) => memdesk.output(['restore', backup, '--db', db]),
})) {
  test(`a bridge, an MCP server and the dashboard write to the new store when theirs is ${how}`, async ({
    memdesk,
    sandbox,
    serve,
  }) => {
    const db = join(sandbox.folder, 'store.sqlite');
    await memdesk.output(['init', '--db', db]);
    const { path: backup } = await memdesk.json<{ path: string }>(['backup', '--db', db]);
    const server = await serve(db);
    const bridge = startBridge(sandbox, MEMDESK_BIN, db, { session_id: 'chat' });
    const mcp = new Client({ name: 'test', version: '1' });
    const [args, env] = [[MEMDESK_BIN, 'mcp', '--agent', 'pip', '--db', db], sandbox.env as Record<string, string>];
    await mcp.connect(new StdioClientTransport({ command: process.execPath, args, env }));
    const writeAll = async (when: string, keep: number): Promise<void> => {
      await bridge.ask({ method: 'capture', turn_id: when, user: `Bridge ${when}`, assistant: 'Noted' });
      const call = { name: 'memory_record_turn', arguments: { user: `MCP ${when}`, assistant: 'Noted' } };
      expect(await mcp.callTool(call)).toMatchObject({ isError: false });
      await server.api('editSettings', { body: { 'backups.keep': keep } });
    };
    try {
      await writeAll('before', 7);
      await act(db, backup, memdesk);
      await writeAll('after', 9);
      expect((await said(memdesk, '--db', db)).sort()).toEqual(['Bridge after', 'MCP after']);
      expect(await memdesk.output(['config', 'get', 'backups.keep', '--db', db])).toContain('9');
    } finally {
      await Promise.all([bridge.end(), mcp.close(), server.stop()]);
    }
    expect(await memdesk.json(['doctor', '--db', db])).toMatchObject({ ok: true });
    expect(await said(memdesk, '--db', db)).toHaveLength(2);
  });
}

test('the dashboard makes no store in place of a lost one, and carries on once it is restored', async ({
  memdesk,
  sandbox,
  serve,
}) => {
  const db = join(sandbox.folder, 'store.sqlite');
  await memdesk.output(['init', '--db', db]);
  const { path } = await memdesk.json<{ path: string }>(['backup', '--db', db]);
  const server = await serve(db);
  removeStore(db);
  const edit = () => server.api('editSettings', { body: { 'backups.keep': 9 } });
  for (const request of [edit, () => server.api('status')])
    await expect(request()).rejects.toThrow(`memdesk restore ${path} --db ${db}`);
  await memdesk.output(['restore', path, '--db', db]);
  await edit();
  expect(await memdesk.output(['config', 'get', 'backups.keep', '--db', db])).toContain('9');
});

test("Hermes' turns wait while something else is in the store's place, and its backup gets its own snapshot", async ({
  memdesk,
  sandbox,
  python: _skipsWithoutPython,
}) => {
  const hermes_home = sandbox.env.HERMES_HOME ?? '';
  const db = join(sandbox.folder, 'b.sqlite');
  const input = JSON.stringify({ id: 1, method: 'start', conversation: { session_id: 'chat' } });
  await memdesk.output(['bridge', '--db', 'a.sqlite'], { input });
  await memdesk.output(['install-shim', '--db', db]);
  const host = startPluginHost(sandbox, hermes_home);
  try {
    const chat = host.agent('chat');
    expect(await chat('backup_paths')).toEqual([]);
    await chat('initialize', ['chat'], { hermes_home, platform: 'cli' });
    await chat('handle_tool_call', ['memory_conclude', { content: 'Drinks tea' }]);
    renameSync(sandbox.write('junk', 'Shopping list\n'.repeat(50)), db);
    for (const turn of ['One', 'Two', 'Three', 'Four', 'Five', 'Six']) await chat('sync_turn', [turn, 'Noted']);
    rmSync(db);
    await chat('shutdown');
    expect(await said(memdesk, '--db', db)).toHaveLength(6);
    expect(await chat('backup_paths')).toEqual([`${db}-snapshot.db`]);
  } finally {
    host.process.kill();
  }
});

test('a chat remembers in the store that has replaced its own', async ({ memdesk, sandbox }) => {
  const db = join(sandbox.folder, 'store.sqlite');
  const chat = spawn(process.execPath, [MEMDESK_BIN, 'chat', '--json', '--db', db], {
    cwd: sandbox.folder,
    env: sandbox.env,
  });
  chat.stdin.write('/remember I drink tea\n');
  await once(chat.stdout, 'data');
  removeStore(db);
  chat.stdin.end('/remember I own a kiln\n');
  await once(chat, 'close');
  expect(await memdesk.json(['facts', '--db', db])).toMatchObject([{ content: 'I own a kiln' }]);
});
