import { spawn } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { isRunning, modelProcessesOf } from '../../server/testing/built-in/model-processes.ts';
import { MEMDESK_BIN } from '../support/fixtures.ts';
import { test } from '../support/hub.ts';
import { program, type Sandbox } from '../support/sandbox.ts';
import { awaitServer } from '../support/server.ts';

function cachedFiles({ env }: Sandbox): string[] {
  const entries = readdirSync(env.XDG_CACHE_HOME ?? '', { recursive: true, withFileTypes: true });
  return entries.filter((entry) => entry.isFile()).map(({ name }) => name);
}

test('two downloads at once do no harm, and the model ends with a parent that is killed', async ({
  sandbox,
  memdesk,
}) => {
  const db = join(sandbox.folder, 'store.sqlite');
  await memdesk.output(['init', '--db', db]);
  await Promise.all([1, 2].map(() => memdesk.output(['embed', '--local', '--db', db])));
  expect(cachedFiles(sandbox)).toHaveLength(3);

  const parent = spawn(process.execPath, [MEMDESK_BIN, '--db', db, '--port', '0', '--no-open'], { env: sandbox.env });
  try {
    const server = await awaitServer(parent);
    await expect.poll(async () => (await server.api('search', { query: { q: 'tea' } })).meaning?.used).toBe(true);
    const children = modelProcessesOf(parent.pid ?? 0);
    expect(children).toHaveLength(1);
    parent.kill('SIGKILL');
    await expect.poll(() => children.filter(isRunning)).toEqual([]);
  } finally {
    parent.kill();
  }
});

test('a download that does not fit on the disk says so, and leaves no file and no store', async ({ sandbox }) => {
  test.skip(process.platform === 'win32', 'It needs ulimit.');
  const cramped = program(sandbox, 'sh', '-c', 'ulimit -f 4096; exec "$@"', 'sh', process.execPath, MEMDESK_BIN);
  const { code, stderr } = await cramped.run(['embed', '--local', '--db', 'store.sqlite']);
  expect([code, stderr]).toEqual([1, expect.stringMatching(/no room for it.*Free some space/)]);
  expect(cachedFiles(sandbox)).toEqual([]);
  expect(readdirSync(sandbox.folder)).not.toContain('store.sqlite');
});
