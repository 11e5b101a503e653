import { execFileSync, spawn } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Database from 'better-sqlite3';
import type { Sandbox } from '../../support/sandbox.ts';
import { awaitServer, type Server } from '../../support/server.ts';
import { atMost, figure, millisecondsFor, percentile, table } from '../figures.ts';
import { MAIN_AGENT, OWNER } from '../generator/cast.ts';
import { FACT_COUNTS, type StoreSize, writeStore } from '../generator/generate.ts';
import { Random } from '../generator/random.ts';
import { type RealWords, realWords } from '../locomo/real-words.ts';
import { copyInto, measuredMemdesk, whileServing } from '../serving.ts';
import { memdeskSide } from '../speed/sides.ts';
import { untilScanned } from './scanned.ts';

interface Resumed {
  resumedAt: number;
  total: number;
  /** How long each turn took to store. */
  during: number[];
  after: number[];
}

interface Column extends Record<'seconds' | 'total' | 'catchUp' | 'peakMegabytes', number> {
  resumed: Resumed;
}

const NEW_FACTS = 30;
const QUIET_TURNS = 30;
const PAIR = { subject_peer_id: OWNER.id, observer_peer_id: MAIN_AGENT.id };

/** The hardest case: all in one pair, over three years. Each fact cites a message. It is indexed, and not yet examined. */
function writeUnexamined(sandbox: Sandbox, size: StoreSize, words: RealWords): string {
  const [db, random, count] = [join(sandbox.folder, `${size}.sqlite`), new Random(3), FACT_COUNTS[size]];
  writeStore(db, (insert) => {
    for (const { id, display_name, kind } of [OWNER, MAIN_AGENT]) insert('peers', { id, display_name, kind });
    insert('sessions', { id: 'chat', profile_id: 'default' });
    for (const peer_id of Object.values(PAIR)) insert('session_peers', { session_id: 'chat', peer_id });
    for (let id = 1; id <= count; id += 1) {
      const created_at = new Date(Date.UTC(2023, 0, 1 + (1_095 * id) / count))
        .toISOString()
        .slice(0, 19)
        .replace('T', ' ');
      insert('messages', {
        id,
        session_id: 'chat',
        peer_id: OWNER.id,
        role: 'user',
        content: words.message(),
        created_at,
      });
      insert('facts', {
        id: `fact_${random.hex(16)}`,
        ...PAIR,
        content: words.fact(),
        evidence_json: `[${id}]`,
        created_at,
      });
    }
  });
  execFileSync(process.execPath, measuredMemdesk('index', '--db', db), {
    cwd: sandbox.folder,
    env: sandbox.env,
    stdio: 'ignore',
  });
  const file = new Database(db);
  file.exec(`DELETE FROM desk_findings; DELETE FROM desk_finding_links; DELETE FROM desk_revisits;
             INSERT INTO desk_unexamined (fact_id) SELECT id FROM facts ORDER BY rowid`);
  file.close();
  return db;
}

/** From adding a fact until the list has its finding. Each has a relative date, so there always is one. */
async function catchUpMs(server: Server, words: RealWords): Promise<number> {
  const samples: number[] = [];
  for (let count = 0; count < NEW_FACTS; count += 1) {
    const body = { peer: OWNER.id, observer: MAIN_AGENT.id, content: `${words.fact()} That is tomorrow.` };
    await server.api('addFact', { body });
    samples.push(
      await millisecondsFor(async () => {
        while ((await server.api('listFindings', { query: { limit: 1 } })).scanning);
      }),
    );
  }
  return percentile(samples, 50);
}

/** Kills the server halfway through, takes an agent's turns while the next one finishes, and then as many more. */
async function killedAndResumed(sandbox: Sandbox, db: string, words: RealWords): Promise<Resumed> {
  const child = spawn(process.execPath, measuredMemdesk('serve', '--db', db, '--port', '0', '--no-open'), {
    cwd: sandbox.folder,
    env: sandbox.env,
  });
  const first = await awaitServer(child);
  const examined = async (server: Server): Promise<number> => {
    const { done, total } = (await server.api('status')).findings.examined;
    return done / total;
  };
  while ((await examined(first)) < 0.5) await sleep(100);
  child.kill('SIGKILL');
  await first.stop();

  const agent = memdeskSide(sandbox, db);
  await agent.begin('during the scan');
  const turn = async (): Promise<number> => {
    await sleep(50);
    return (await agent.storeTurn(words.message(), words.message())).ms;
  };
  await turn();
  const { result } = await whileServing(sandbox, db, async (server) => {
    const [resumedAt, during, after]: [number, number[], number[]] = [await examined(server), [], []];
    while ((await server.api('status')).findings.scanning) during.push(await turn());
    while (after.length < QUIET_TURNS) after.push(await turn());
    return { resumedAt, during, after, total: (await server.api('status')).findings.total };
  });
  await agent.close();
  return result;
}

export async function scanSpeed(sandbox: Sandbox, locomo: string): Promise<string> {
  const words = realWords(locomo);
  const columns: Column[] = [];
  for (const size of ['small', 'large'] as const) {
    console.error(`Scanning the ${size} store...`);
    const store = writeUnexamined(sandbox, size, words);
    const { result, peakMegabytes } = await whileServing(
      sandbox,
      copyInto(sandbox, store, `${size}-whole.sqlite`),
      async (server) => ({
        seconds: (await millisecondsFor(() => untilScanned(server))) / 1_000,
        total: (await server.api('status')).findings.total,
        catchUp: await catchUpMs(server, words),
      }),
    );
    columns.push({ ...result, peakMegabytes, resumed: await killedAndResumed(sandbox, store, words) });
  }
  const [small, large] = columns;
  if (!small || !large) throw new Error('Both stores are needed for a ratio.');
  const row = (label: string, cell: (column: Column) => string, ratio = ''): string[] => [
    label,
    cell(small),
    cell(large),
    ratio,
  ];
  return table(
    ['One pair', '10,000 facts', '100,000 facts', 'Ratio'],
    [
      row('First scan, s', ({ seconds }) => figure(seconds), atMost(large.seconds / small.seconds, 15, 1)),
      row('Peak RSS, MB', ({ peakMegabytes }) => figure(peakMegabytes, 300)),
      row(
        'Catching up after one new fact, p50, ms',
        ({ catchUp }) => figure(catchUp),
        atMost(large.catchUp / small.catchUp, 2, 1),
      ),
      row('Findings', ({ total }) => String(total)),
      row('Findings after a kill at 50%', ({ resumed }) => String(resumed.total)),
      row('Resumed at, %', ({ resumed }) => figure(100 * resumed.resumedAt)),
      row(
        'Storing a turn meanwhile, p50 and longest, ms',
        ({ resumed: { during } }) => `${figure(percentile(during, 50))}, ${figure(Math.max(...during))}`,
      ),
      row(
        'The same with no scan',
        ({ resumed: { after } }) => `${figure(percentile(after, 50))}, ${figure(Math.max(...after))}`,
      ),
    ],
  );
}
