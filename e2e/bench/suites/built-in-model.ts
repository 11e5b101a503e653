import { execFileSync, spawn } from 'node:child_process';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { startHubServer } from '../../../server/testing/built-in/hub-server.ts';
import { modelProcessesOf } from '../../../server/testing/built-in/model-processes.ts';
import { BUILT_CLI } from '../../setup/build.js';
import { program, type Sandbox } from '../../support/sandbox.ts';
import { awaitServer, type Server } from '../../support/server.ts';
import { figure, millisecondsFor, percentile, table } from '../figures.ts';
import { HOW_TO_GET_LOCOMO } from '../locomo/read.ts';
import { realWords } from '../locomo/real-words.ts';
import type { Options } from '../options.ts';
import { copyInto } from '../serving.ts';
import { indexedStore } from './indexing.ts';

const BIN = resolve(process.env.MEMDESK_BIN || BUILT_CLI);
const SEARCHES = 30;
const COLD_STARTS = 7;
/** The model ends after a minute. */
const QUIET_MS = 75_000;
const TARGET_MB = 30;

function residentMegabytes(pid: number): number {
  const pids = [pid, ...modelProcessesOf(pid)].join(',');
  const kilobytes = execFileSync('ps', ['-o', 'rss=', '-p', pids], { encoding: 'utf8' }).trim().split(/\s+/);
  return kilobytes.reduce((sum, size) => sum + (Number(size) * 1024) / 1e6, 0);
}

/** Serves a store, searches it, and then leaves it alone. */
async function session(sandbox: Sandbox, db: string, questions: string[], first?: (server: Server) => Promise<void>) {
  const child = spawn(process.execPath, [BIN, 'serve', '--db', db, '--port', '0', '--no-open'], { env: sandbox.env });
  const server = await awaitServer(child);
  try {
    await first?.(server);
    const times: number[] = [];
    for (const q of questions) times.push(await millisecondsFor(() => server.api('search', { query: { q } })));
    const busy = residentMegabytes(child.pid ?? 0);
    await sleep(QUIET_MS);
    return { searchMs: percentile(times, 50), busy, idle: residentMegabytes(child.pid ?? 0) };
  } finally {
    await server.stop();
  }
}

/** What the built-in model costs a `serve` process on the small store, in use and once idle. */
export async function builtInModel(sandbox: Sandbox, { locomo }: Options): Promise<string[]> {
  if (!locomo) return [HOW_TO_GET_LOCOMO];
  const questions = Array.from({ length: SEARCHES }, realWords(locomo).question);
  const hub = await startHubServer();
  Object.assign(sandbox.env, { HF_ENDPOINT: hub.url, XDG_CACHE_HOME: join(sandbox.folder, 'cache') });
  const db = copyInto(sandbox, await indexedStore(sandbox, locomo, 'small'));
  const without = await session(sandbox, db, questions);

  let [facts, embeddingMs] = [0, 0];
  const setUp = await session(sandbox, db, questions, async (server) => {
    await server.api('setUpBuiltInModel');
    embeddingMs = await millisecondsFor(async () => {
      for (let isDone = false; !isDone; await sleep(500)) {
        const { embedded, built_in_model, embedding_failure } = await server.api('settings');
        const failure = built_in_model.error ?? embedding_failure;
        if (failure) throw new Error(failure);
        facts = embedded?.facts.total ?? 0;
        isDone = embedded?.facts.done === facts;
      }
    });
  }).finally(() => hub.close());
  const later = await session(sandbox, db, questions);

  const memdesk = program(sandbox, process.execPath, BIN, '--db', db);
  let inTime = 0;
  const search = async (): Promise<void> => {
    const { code, stderr } = await memdesk.run(['search', 'what do I like to eat']);
    if (code !== 0) throw new Error(stderr);
    if (!stderr.includes('Searched by keywords alone')) inTime += 1;
  };
  const commandMs = async (): Promise<string> => {
    const times: number[] = [];
    for (let count = 0; count < COLD_STARTS; count++) times.push(await millisecondsFor(search));
    return figure(percentile(times, 50));
  };
  const cold = await commandMs();
  await memdesk.output(['config', 'set', 'embeddings.url', '']);

  const row = (label: string, { searchMs, busy, idle }: typeof without): string[] => [
    label,
    ...[searchMs, busy, idle].map((value) => figure(value)),
    figure(idle - without.idle, TARGET_MB),
  ];
  return [
    table(
      ['serve, with its children', 'Search p50, ms', 'In use, MB', 'Idle, MB', 'Idle, above the first'],
      [
        row('Without the model', without),
        row('With it', later),
        row('With it, having downloaded it and embedded every fact', setUp),
      ],
    ),
    table(
      ['Work', 'Time'],
      [
        [`Setting up from a hub on loopback, and embedding ${facts} facts, s`, figure(embeddingMs / 1000)],
        [`memdesk search, starting the model (in time for ${inTime} of ${COLD_STARTS}), p50 ms`, cold],
        ['memdesk search, by keywords, p50 ms', await commandMs()],
      ],
    ),
  ];
}
