import Database from 'better-sqlite3';
import type { Sandbox } from '../../support/sandbox.ts';
import type { Server } from '../../support/server.ts';
import { timeFirstScreens } from '../dashboard/first-screens.ts';
import { findLandmarks, type Landmarks } from '../dashboard/landmarks.ts';
import { browsingRequests, type Requests, searchRequests } from '../dashboard/requests.ts';
import { addReviewWork } from '../dashboard/review-work.ts';
import { figure, latencyTable, millisecondsFor, table } from '../figures.ts';
import { LONG_SESSION, MAIN_AGENT, OWNER } from '../generator/cast.ts';
import { paragraph, phrase } from '../generator/prose.ts';
import { Random } from '../generator/random.ts';
import { copyInto, whileServing } from '../serving.ts';
import { indexedStore } from './indexing.ts';

const ROUNDS = 40;
const TARGETS = { routeMs: 50, firstScreenMs: 1000, megabytes: 200 };

/** Browsing the large store while an agent writes to it. */
export async function dashboard(sandbox: Sandbox): Promise<string[]> {
  const db = copyInto(sandbox, await indexedStore(sandbox, 'large'));
  const { result: tables, peakMegabytes } = await whileServing(sandbox, db, async (server) => {
    console.error('Timing the dashboard...');
    await addReviewWork(server);
    const landmarks = await findLandmarks(server);
    return [...(await timeRoutes(server, db, landmarks)), await firstScreenTable(server)];
  });
  return [...tables, table(['Server', 'MB'], [['Peak RSS', figure(peakMegabytes, TARGETS.megabytes)]])];
}

async function firstScreenTable(server: Server): Promise<string> {
  return latencyTable('First screen', await timeFirstScreens(server), TARGETS.firstScreenMs);
}

async function timeRoutes(server: Server, db: string, landmarks: Landmarks): Promise<string[]> {
  const agent = new Database(db);
  try {
    const random = new Random(3);
    const browsing = await timeRequests(browsingRequests(server, landmarks, random), agent, random);
    const searching = await timeRequests(searchRequests(server, landmarks, random), agent, random);
    return [latencyTable('Request', browsing, TARGETS.routeMs), latencyTable('Search', searching)];
  } finally {
    agent.close();
  }
}

/** A new message before each request and a new fact before each round leave the server little to remember. */
async function timeRequests(
  requests: Requests,
  agent: Database.Database,
  random: Random,
): Promise<Map<string, number[]>> {
  const addMessage = agent.prepare(
    `INSERT INTO messages (session_id, peer_id, role, content) VALUES (?, ?, 'user', ?)`,
  );
  const addFact = agent.prepare(
    'INSERT INTO facts (id, subject_peer_id, observer_peer_id, content) VALUES (?, ?, ?, ?)',
  );
  const timings = new Map(Object.keys(requests).map((label): [string, number[]] => [label, []]));
  for (let round = 0; round < ROUNDS; round++) {
    addFact.run(`fact_${random.hex(16)}`, OWNER.id, MAIN_AGENT.id, `${OWNER.display_name} ${phrase(random, 'claim')}`);
    for (const [label, request] of Object.entries(requests)) {
      addMessage.run(LONG_SESSION, OWNER.id, paragraph(random, 'user'));
      timings.get(label)?.push(await millisecondsFor(request));
    }
  }
  return timings;
}
