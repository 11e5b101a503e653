import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync } from 'node:fs';
import { loadavg } from 'node:os';
import { join, resolve } from 'node:path';
import { json } from 'node:stream/consumers';
import { type MockMessage, type MockWorkspace, startHonchoServer } from '../../../server/testing/honcho-server.ts';
import type { ImportResult } from '../../../shared/schemas/imports.ts';
import { formatNumber } from '../../../shared/text/text.ts';
import { BUILT_CLI } from '../../setup/build.js';
import { hasPython, PYTHON_MISSING, venvProgram } from '../../setup/python.js';
import type { Sandbox } from '../../support/sandbox.ts';
import { figure, table } from '../figures.ts';
import { paragraph } from '../generator/prose.ts';
import { itemAt, Random } from '../generator/random.ts';

const MESSAGES = 100_000;
const PER_SESSION = 500;
const PEOPLE = ['ada', 'ben', 'cleo', 'dev'];
const MEMORY_TARGET_MB = 300;

/** Messages are made when they are asked for, so that a million cost the server no memory. */
function workspaceOf(messages: number): MockWorkspace {
  const random = new Random(1);
  const texts = Array.from({ length: 5_003 }, () => paragraph(random, 'user'));
  const sessions = Array.from({ length: messages / PER_SESSION }, (_, session) => {
    const members = [itemAt(PEOPLE, session % PEOPLE.length), 'hermes'];
    const message = (number: number): MockMessage => ({
      id: `message-${number}`,
      peer_id: itemAt(members, number % 2),
      content: itemAt(texts, number % texts.length),
      created_at: new Date(Date.UTC(2024, 0, 1) + number * 30_000).toISOString(),
    });
    const slice = (start: number, end: number): MockMessage[] =>
      Array.from({ length: end - start }, (_, index) => message(session * PER_SESSION + start + index));
    return { id: `chat-${session}`, members, messages: { length: PER_SESSION, slice } };
  });
  return { peers: [...PEOPLE, 'hermes'].map((id) => ({ id })), sessions };
}

/** Seconds from the start of a program until it has imported every message into a new store. */
async function secondsToImport(
  sandbox: Sandbox,
  [command, ...args]: [string, ...string[]],
  messages: number,
): Promise<number> {
  console.error(`Importing ${formatNumber(messages)} messages with ${command}...`);
  const server = await startHonchoServer(workspaceOf(messages), { unchecked: true });
  const db = join(sandbox.folder, 'imported.sqlite');
  try {
    const start = performance.now();
    const child = spawn(
      command,
      [...args, '--db', db, 'import', 'honcho-api', '--base-url', server.baseUrl, '--apply', '--json'],
      {
        cwd: sandbox.folder,
        env: sandbox.env,
        stdio: ['ignore', 'pipe', 'ignore'],
      },
    );
    const [result] = await Promise.all([json(child.stdout), once(child, 'close')]);
    const inserted = (result as ImportResult).writes.messages_inserted;
    if (inserted !== messages) throw new Error(`${command} imported ${inserted} of ${messages} messages.`);
    return (performance.now() - start) / 1000;
  } finally {
    await server.close();
    for (const suffix of ['', '-wal', '-shm']) rmSync(db + suffix, { force: true });
  }
}

const load = (): string => figure(loadavg()[0] ?? 0);

async function pythonImport(sandbox: Sandbox): Promise<string[]> {
  if (!hasPython()) throw new Error(PYTHON_MISSING);
  const seconds = await secondsToImport(sandbox, [venvProgram('hermes-local-memory')], MESSAGES);
  return ['hermes-local-memory', formatNumber(MESSAGES), figure(seconds), '', load()];
}

async function memdeskImport(sandbox: Sandbox, messages: number): Promise<string[]> {
  const probe = new URL('../report-peak-memory.js', import.meta.url).href;
  const bin = resolve(process.env.MEMDESK_BIN || BUILT_CLI);
  const seconds = await secondsToImport(sandbox, [process.execPath, '--import', probe, bin], messages);
  const megabytes = (Number(readFileSync(join(sandbox.folder, 'peak-memory'), 'utf8')) * 1024) / 1e6;
  return ['Memdesk', formatNumber(messages), figure(seconds), figure(megabytes, MEMORY_TARGET_MB), load()];
}

/** `import honcho-api --apply` by both programs, from the same mock. */
export async function honchoImport(sandbox: Sandbox): Promise<string[]> {
  const rows = [
    await pythonImport(sandbox),
    await memdeskImport(sandbox, MESSAGES),
    await memdeskImport(sandbox, MESSAGES * 10),
  ];
  return [table(['Program', 'Messages', 'Time, s', 'Peak RSS, MB', 'Load average'], rows)];
}
