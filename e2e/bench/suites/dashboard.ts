import Database from 'better-sqlite3';
import type { Sandbox } from '../../support/sandbox.ts';
import type { Server } from '../../support/server.ts';
import { timeFirstScreens } from '../dashboard/first-screens.ts';
import { findLandmarks, type Landmarks } from '../dashboard/landmarks.ts';
import { browsingRequests, type Requests, searchRequests } from '../dashboard/requests.ts';
import { addReviewWork } from '../dashboard/review-work.ts';
import { figure, latencyTable, millisecondsFor, table } from '../figures.ts';
import { LONG_SESSION, MAIN_AGENT, OWNER } from '../generator/cast.ts';
import { Random } from '../generator/random.ts';
import { HOW_TO_GET_LOCOMO } from '../locomo/read.ts';
import { type RealWords, realWords } from '../locomo/real-words.ts';
import type { Options } from '../options.ts';
import { copyInto, whileServing } from '../serving.ts';
import { indexedStore } from './indexing.ts';

const ROUNDS = 40;
const TARGETS = { routeMs: 50, firstScreenMs: 1000, megabytes: 200 };
/** The requests with work that the server keeps until memory changes, which a message does not do. */
const REMEMBERING =
  /^(Status|Facets|Peers|Facts, by kind|Sessions|Messages, by peer|Proposals, waiting|Two .*|One (peer|session|proposal))$/;

/** Browsing the large store while an agent writes to it. */
export async function dashboard(sandbox: Sandbox, { locomo }: Options): Promise<string[]> {
  if (!locomo) return [HOW_TO_GET_LOCOMO];
  const db = copyInto(sandbox, await indexedStore(sandbox, locomo, 'large'));
  const { result: tables, peakMegabytes } = await whileServing(sandbox, db, async (server) => {
    console.error('Timing the dashboard...');
    await addReviewWork(server);
    const landmarks = await findLandmarks(server);
    return [...(await timeRoutes(server, db, landmarks, realWords(locomo))), await firstScreenTable(server)];
  });
  return [...tables, table(['Server', 'MB'], [['Peak RSS', figure(peakMegabytes, TARGETS.megabytes)]])];
}

async function firstScreenTable(server: Server): Promise<string> {
  return latencyTable('First screen', await timeFirstScreens(server), TARGETS.firstScreenMs);
}

/** Another connection commits before every request, so that no total is merely remembered. */
async function timeRoutes(server: Server, db: string, landmarks: Landmarks, words: RealWords): Promise<string[]> {
  const random = new Random(3);
  const agent = new Database(db);
  const message = agent.prepare(`INSERT INTO messages (session_id, peer_id, role, content) VALUES (?, ?, 'user', ?)`);
  const fact = agent.prepare('INSERT INTO facts (id, subject_peer_id, observer_peer_id, content) VALUES (?, ?, ?, ?)');
  const addMessage = (): unknown => message.run(LONG_SESSION, OWNER.id, words.message());
  const addFact = (): unknown => fact.run(`fact_${random.hex(16)}`, OWNER.id, MAIN_AGENT.id, words.fact());

  const browsing = browsingRequests(server, landmarks, random);
  const remembering = Object.fromEntries(Object.entries(browsing).filter(([label]) => REMEMBERING.test(label)));
  try {
    return [
      latencyTable('After a new message', await timeRequests(browsing, ROUNDS, addMessage), TARGETS.routeMs),
      latencyTable('Search', await timeRequests(searchRequests(server, landmarks, random, words), ROUNDS, addMessage)),
      latencyTable('After a new fact', await timeRequests(remembering, ROUNDS / 4, addFact), TARGETS.routeMs),
    ];
  } finally {
    agent.close();
  }
}

async function timeRequests(requests: Requests, rounds: number, write: () => unknown): Promise<Map<string, number[]>> {
  const timings = new Map(Object.keys(requests).map((label): [string, number[]] => [label, []]));
  for (let round = 0; round < rounds; round++) {
    for (const [label, request] of Object.entries(requests)) {
      write();
      timings.get(label)?.push(await millisecondsFor(request));
    }
  }
  return timings;
}
