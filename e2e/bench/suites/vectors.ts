import { createHash } from 'node:crypto';
import { startEmbeddingsServer } from '../../../server/testing/embeddings-server.ts';
import type { Sandbox } from '../../support/sandbox.ts';
import { embedStore } from '../embedding.ts';
import { figure, millisecondsFor, percentile, table } from '../figures.ts';
import { MAIN_AGENT, OWNER } from '../generator/cast.ts';
import { HOW_TO_GET_LOCOMO } from '../locomo/read.ts';
import { realWords } from '../locomo/real-words.ts';
import type { Options } from '../options.ts';
import { copyInto, whileServing } from '../serving.ts';
import { indexedStore } from './indexing.ts';

const DIMENSIONS = 384;
const SEARCHES = 60;
const TARGET_MS = 100;

/** The time of a scan does not depend on what the numbers mean, and a real model would take an hour to make them. */
function noiseFor(text: string): number[] {
  return [...createHash('shake256', { outputLength: DIMENSIONS }).update(text).digest()].map((byte) => byte - 127.5);
}

/** A whole search of the large store's facts, by keywords and then with its vector step. */
export async function vectors(sandbox: Sandbox, { locomo }: Options): Promise<string[]> {
  if (!locomo) return [HOW_TO_GET_LOCOMO];
  const db = copyInto(sandbox, await indexedStore(sandbox, locomo, 'large'));
  const row = async (label: string, filter: { peer?: string; observer?: string }): Promise<string[]> => {
    const words = realWords(locomo);
    const { result } = await whileServing(sandbox, db, async (server) => {
      const times: number[] = [];
      for (let count = 0; count < SEARCHES; count++) {
        const query = { q: words.question(), limit: 10, ...filter };
        times.push(
          await millisecondsFor(async () => {
            const { meaning } = await server.api('search', { query });
            if (meaning?.note) throw new Error(meaning.note);
          }),
        );
      }
      return times;
    });
    const [first = 0, ...later] = result;
    return [label, figure(first), ...[50, 95].map((percent) => figure(percentile(later, percent), TARGET_MS))];
  };
  const rows = async (how: string): Promise<string[][]> => [
    await row(`All facts, ${how}`, {}),
    await row(`The largest pair, ${how}`, { peer: OWNER.id, observer: MAIN_AGENT.id }),
  ];

  const byKeywords = await rows('by keywords');
  const endpoint = await startEmbeddingsServer(noiseFor);
  try {
    await embedStore(sandbox, db, { url: endpoint.url, model: 'noise' }, '--facts-only');
    return [
      table(
        ['Search, 100,000 facts', 'First, ms', 'p50, ms', 'p95, ms'],
        [...byKeywords, ...(await rows('with vectors'))],
      ),
    ];
  } finally {
    endpoint.close();
  }
}
