import { join } from 'node:path';
import type { Sandbox } from '../../support/sandbox.ts';
import { cachedStore } from '../cache.ts';
import { table } from '../figures.ts';
import { GENERATOR_SOURCES, type StoreSize } from '../generator/generate.ts';
import { HOW_TO_GET_LOCOMO, readLocomo } from '../locomo/read.ts';
import { CORPORA, meanPercent, scoreMemdesk } from '../locomo/score.ts';
import { writeBuriedStore, writeLocomoStore } from '../locomo/write.ts';
import type { Options } from '../options.ts';
import { copyInto } from '../serving.ts';
import { cachedIndex } from './indexing.ts';

const LOCOMO_SOURCES = ['e2e/bench/locomo/read.ts', 'e2e/bench/locomo/write.ts'];

/** LoCoMo evidence recall with every conversation in one store: alone, then among generated rows. */
export async function buried(sandbox: Sandbox, { locomo, sizes }: Options): Promise<string[]> {
  if (!locomo) return [HOW_TO_GET_LOCOMO];
  const conversations = readLocomo(locomo);
  const questions = conversations.flatMap((conversation) => conversation.questions);
  const row = async (label: string, db: string): Promise<string[]> => {
    const scores = await scoreMemdesk(sandbox, db, questions);
    return [label, ...CORPORA.map((corpus) => meanPercent(scores, corpus).toFixed(1))];
  };

  const together = join(sandbox.folder, 'together.sqlite');
  writeLocomoStore(together, conversations);
  const rows = [await row(`${conversations.length} conversations in one store`, together)];
  for (const size of sizes) {
    const db = copyInto(sandbox, await indexedBuriedStore(sandbox, locomo, size), `buried-${size}.sqlite`);
    rows.push(await row(`The same, buried in the ${size} store`, db));
  }
  return [table([`Recall@10, ${questions.length} questions`, 'Facts', 'Messages'], rows)];
}

async function indexedBuriedStore(sandbox: Sandbox, locomo: string, size: StoreSize): Promise<string> {
  const sources = [...GENERATOR_SOURCES, ...LOCOMO_SOURCES, locomo];
  const written = await cachedStore(`${size}-buried`, sources, (path) => {
    console.error(`Burying LoCoMo in the ${size} store...`);
    writeBuriedStore(path, readLocomo(locomo), size);
  });
  return cachedIndex(sandbox, `${size}-buried`, sources, async () => written);
}
