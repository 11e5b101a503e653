import { spawnSync } from 'node:child_process';
import { chmodSync, cpSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { expect } from '@playwright/test';
import { BUILT_CLI } from '../setup/build.js';
import { ROOT } from '../setup/commands.js';
import { test } from '../support/fixtures.ts';
import { HOUSEHOLD } from '../support/household.ts';
import { startServer } from '../support/server.ts';

const NOBODY = 65_534;

test('a store in a folder that cannot be written is served read-only, search included', async ({ python, sandbox }) => {
  const folder = join(sandbox.folder, 'sealed');
  mkdirSync(folder);
  const db = await python.writeStore(HOUSEHOLD, join(folder, 'memory #1?.sqlite'));
  const bytes = readFileSync(db);
  chmodSync(sandbox.folder, 0o755);
  chmodSync(db, 0o444);
  chmodSync(folder, 0o555);

  // Root may write anywhere, so as root the server runs as another user, from a copy that this user can read.
  const app = join(sandbox.folder, 'app');
  cpSync(join(dirname(resolve(process.env.MEMDESK_BIN || BUILT_CLI)), '..'), app, { recursive: true });
  for (const name of [
    'better-sqlite3/package.json',
    'better-sqlite3/lib',
    'better-sqlite3/build/Release/better_sqlite3.node',
    'bindings',
    'file-uri-to-path',
  ]) {
    cpSync(join(ROOT, 'node_modules', name), join(app, 'node_modules', name), { recursive: true });
  }
  sandbox.write('app/package.json', { type: 'module' });
  const asOther =
    process.getuid?.() === 0
      ? ['--import', `data:text/javascript,process.setgid(${NOBODY});process.setuid(${NOBODY})`]
      : [];
  const serve = [...asOther, join(app, 'server/memdesk.js'), 'serve', '--db', db, '--port', '0', '--no-open'];

  const server = await startServer(sandbox, [...serve, '--read-only']);
  try {
    expect((await server.api('search', { query: { q: 'living' } })).items).toMatchObject([{ id: 'home' }]);
    expect((await server.api('search', { query: { q: 'kiln', in: 'messages' } })).items).toMatchObject([{ id: 2 }]);
    const writable = spawnSync(process.execPath, serve, { env: sandbox.env, encoding: 'utf8', timeout: 30_000 });
    expect(writable.stderr).toContain('--read-only');
    for (const [command, message] of [
      ['backup', 'its folder is read-only'],
      ['doctor', 'cannot be written'],
      ['index', 'Check the permissions'],
    ] as const) {
      const args = [...asOther, join(app, 'server/memdesk.js'), command, '--db', db];
      const { status, stdout, stderr } = spawnSync(process.execPath, args, { env: sandbox.env, encoding: 'utf8' });
      expect([status, stdout + stderr]).toEqual([1, expect.stringContaining(message)]);
    }
    expect([readdirSync(folder).length, readFileSync(db).equals(bytes)]).toEqual([1, true]);
  } finally {
    await server.stop();
    chmodSync(folder, 0o755);
  }
});
