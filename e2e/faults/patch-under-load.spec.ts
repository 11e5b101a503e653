import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect } from '@playwright/test';
import { LIMITS } from '../../shared/limits.ts';
import { patchSchemaName } from '../../shared/patch-types.ts';
import { ROOT } from '../setup/commands.js';
import { venvProgram } from '../setup/python.js';
import { test } from '../support/fixtures.ts';
import { IS_LONG } from './run-size.ts';

const PAIR = { subject_peer_id: 'ada', observer_peer_id: 'sage' };
const MINUTES = 60_000;

test.skip(!IS_LONG, 'It takes minutes, so it needs MEMDESK_LONG=1');
test.setTimeout(30 * MINUTES);

const stamp = (index: number): string =>
  `Ada owns stamp s${index}, printed in town t${index % 97} in ${1850 + (index % 150)}`;

for (const way of ['--apply', 'approval']) {
  test(`the Python package writes on while the largest patch is applied by ${way}`, async ({
    sandbox,
    memdesk,
    python,
    serve,
  }) => {
    const db = await python.writeStore({
      peers: [
        { id: 'ada', display_name: 'Ada', kind: 'human' },
        { id: 'sage', display_name: 'Sage', kind: 'ai' },
      ],
      sessions: [{ id: 'chat' }],
      messages: [{ session_id: 'chat', peer_id: 'ada', role: 'user', content: 'I collect stamps' }],
      facts: [1, 2, 3, 4, 5].map((index) => ({ ...PAIR, content: stamp(LIMITS.changes + index) })),
    });
    await memdesk.output(['--db', db, 'config', 'set', 'review.policy', 'strict']);
    const new_facts = Array.from({ length: LIMITS.changes }, (_, index) => ({
      content: stamp(index),
      status: 'active',
    }));
    const patch = { schema: patchSchemaName('consolidation'), ...PAIR, new_facts };
    const server = await serve(db);

    const writer = spawn(venvProgram('python'), [join(ROOT, 'e2e/python/keep_writing.py'), db], { env: sandbox.env });
    const written = Promise.all([text(writer.stdout), text(writer.stderr), once(writer, 'close')]);
    try {
      if (way === 'approval') {
        const { id, revision, flag_keys } = await server.api('propose', { body: patch });
        await server.api('approve', { params: { id }, body: { revision, flag_keys } });
      } else {
        await memdesk.output(['--db', db, 'apply-patch', sandbox.write('patch.json', patch), '--apply'], {
          timeoutMs: 20 * MINUTES,
        });
      }
    } finally {
      writer.stdin.end();
    }
    const [longestWait, failure] = await written;
    console.log(`Applying by ${way}: the longest write took ${longestWait.trim()} s`);

    expect(failure).toBe('');
    expect((await server.api('listFacts', { query: { limit: 1 } })).total).toBe(LIMITS.changes + 5);
    expect((await server.api('listHistory')).total).toBe(1);
  });
}
