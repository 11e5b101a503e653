import { join } from 'node:path';
import { patchSchemaName } from '../../../shared/patch-types.ts';
import type { Sandbox } from '../../support/sandbox.ts';
import { type Server, startServer } from '../../support/server.ts';
import { figure, percentile, table } from '../figures.ts';
import { writeStore } from '../generator/generate.ts';
import { itemAt, Random } from '../generator/random.ts';
import { HOW_TO_GET_LOCOMO, readLocomo } from '../locomo/read.ts';
import { splice } from '../locomo/splice.ts';
import type { Options } from '../options.ts';
import { measuredMemdesk, untilIndexed } from '../serving.ts';

const PAIR = { subject_peer_id: 'speaker', observer_peer_id: 'agent' };
const SIZES = [5_000, 50_000];
const ROUNDS = 150;
const MOST_TIMES = 2;

interface Sample {
  fact: string;
  said: string;
}

function writePair(path: string, samples: readonly Sample[], size: number): void {
  const random = new Random(1);
  const observations = samples.map(({ fact }) => fact);
  writeStore(path, (insert) => {
    insert('peers', { id: PAIR.subject_peer_id, display_name: 'Speaker', kind: 'human' });
    insert('peers', { id: PAIR.observer_peer_id, display_name: 'Agent', kind: 'ai' });
    insert('sessions', { id: 'chat', profile_id: 'default' });
    for (const [index, { said }] of samples.entries())
      insert('messages', {
        id: index + 1,
        session_id: 'chat',
        peer_id: PAIR.subject_peer_id,
        role: 'user',
        content: said,
      });
    for (let index = 0; index < size; index += 1)
      insert('facts', { id: `fact_${index}`, ...PAIR, content: splice(random, observations) });
  });
}

/** Proposing one fact, which checks it by rule, in a pair ten times as large. The two stores take turns. */
export async function checkSpeed(sandbox: Sandbox, { locomo }: Options): Promise<string[]> {
  if (!locomo) return [HOW_TO_GET_LOCOMO];
  const samples = readLocomo(locomo).flatMap(({ sessions }) =>
    sessions.flatMap(({ facts, turns }) =>
      facts.flatMap(({ text, evidence }) =>
        turns.filter(({ key }) => key === evidence[0]).map((turn) => ({ fact: text, said: turn.text })),
      ),
    ),
  );
  const servers: Server[] = [];
  try {
    for (const size of SIZES) {
      const db = join(sandbox.folder, `${size}.sqlite`);
      writePair(db, samples, size);
      servers.push(await startServer(sandbox, measuredMemdesk('serve', '--db', db, '--port', '0', '--no-open')));
      await untilIndexed(itemAt(servers, servers.length - 1), 'facts');
    }
    const rows = [
      ['Memory is unchanged', ...(await timeBoth(servers, samples, 0, 'reject'))],
      ['A fact has just been added', ...(await timeBoth(servers, samples, ROUNDS, 'approve'))],
    ];
    return [table(['Proposing a fact', '5,000 facts, p50, ms', '50,000 facts, p50, ms', 'Times as long'], rows)];
  } finally {
    for (const server of servers) await server.stop();
  }
}

async function timeBoth(
  servers: Server[],
  samples: Sample[],
  from: number,
  decision: 'approve' | 'reject',
): Promise<string[]> {
  const timings = servers.map((): number[] => []);
  for (let index = from; index < from + ROUNDS; index += 1) {
    const new_facts = [{ content: itemAt(samples, index).fact, evidence_message_ids: [index + 1] }];
    for (const [place, server] of servers.entries()) {
      const start = performance.now();
      const { id, revision, queued } = await server.api('propose', {
        body: { schema: patchSchemaName('consolidation'), ...PAIR, new_facts },
      });
      if (!queued) continue;
      timings[place]?.push(performance.now() - start);
      await server.api(decision, { params: { id }, body: { revision } });
    }
  }
  const [small = 0, large = 0] = timings.map((samples) => percentile(samples, 50));
  return [figure(small), figure(large), figure(large / small, MOST_TIMES)];
}
