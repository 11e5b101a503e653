import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect } from '@playwright/test';
import type { ForgetReceipt } from '../../shared/schemas/forget.ts';
import { OWNER } from '../bench/generator/cast.ts';
import { writeStore } from '../bench/generator/generate.ts';
import { writeRows } from '../bench/generator/rows.ts';
import { ROOT } from '../setup/commands.js';
import { venvProgram } from '../setup/python.js';
import { test } from '../support/fixtures.ts';
import { IS_LONG } from './run-size.ts';

const SECRET = 'zebrawood';
const MESSAGES = 400_000;

test.skip(!IS_LONG, 'It takes minutes, so it needs MEMDESK_LONG=1');
test.setTimeout(30 * 60_000);

for (const [what, target] of Object.entries({
  'a message': ['--message', '3'],
  'the busiest person': ['--peer', OWNER.id],
})) {
  test(`the Python package writes on while ${what} is forgotten among 400,000 messages`, async ({
    sandbox,
    memdesk,
    python: _installed,
  }) => {
    const db = join(sandbox.folder, 'large.sqlite');
    writeStore(db, (insert) => {
      // The writer adds to the session of the first message, which must outlast the forget.
      insert('peers', { id: 'writer', display_name: 'Writer', kind: 'human' });
      insert('sessions', { id: 'writing', profile_id: 'default' });
      const planted: Record<string, object> = {
        1: { session_id: 'writing', peer_id: 'writer' },
        3: { peer_id: OWNER.id, content: `My code is ${SECRET}` },
      };
      writeRows(
        (table, row) => insert(table, { ...row, ...(table === 'messages' && planted[String(row.id)]) }),
        MESSAGES / 10,
      );
    });
    await memdesk.output(['--db', db, 'config', 'set', 'review.policy', 'strict']);

    const writer = spawn(venvProgram('python'), [join(ROOT, 'e2e/python/keep_writing.py'), db], { env: sandbox.env });
    const written = Promise.all([text(writer.stdout), text(writer.stderr), once(writer, 'close')]);
    const receipt = await memdesk
      .json<ForgetReceipt>(['--db', db, 'forget', ...target, '--apply', '--yes'], { timeoutMs: 20 * 60_000 })
      .finally(() => writer.stdin.end());
    const [longestWait, failure] = await written;
    console.log(`Forgetting ${what}: the longest write took ${longestWait.trim()} s`);

    expect([failure, receipt.complete]).toEqual(['', true]);
    expect(
      [db, `${db}-wal`].filter((file) => existsSync(file) && readFileSync(file).includes(SECRET.slice(2))),
    ).toEqual([]);
    await memdesk.output(['--db', db, 'doctor'], { timeoutMs: 10 * 60_000 });
  });
}
