import { cachedStore } from '../cache.ts';
import { FACT_COUNTS, GENERATOR_SOURCES, type StoreSize, writeStore } from '../generator/generate.ts';
import { Random } from '../generator/random.ts';
import { writeRows } from '../generator/rows.ts';
import { readLocomo } from './read.ts';
import { splicer } from './splice.ts';

const SEED = 5;

export function splicedSources(locomo: string): string[] {
  const own = ['read.ts', 'splice.ts', 'spliced-store.ts'].map((name) => `e2e/bench/locomo/${name}`);
  return [...GENERATOR_SOURCES, ...own, locomo];
}

/**
 * A generated store as the Python package would leave it, with real words in its facts and messages: the templates have
 * so few common words that a cache holds them all. It is shared between runs, so work on a copy.
 */
export function splicedStore(locomo: string, size: StoreSize): Promise<string> {
  return cachedStore(`${size}-spliced`, splicedSources(locomo), (path) => {
    console.error(`Generating the ${size} store...`);
    const { fact, message } = splicer(new Random(SEED), readLocomo(locomo));
    writeStore(path, (insert) =>
      writeRows((table, row) => {
        if (table === 'facts') insert(table, { ...row, content: fact() });
        else if (table === 'messages') insert(table, { ...row, content: message() });
        else insert(table, row);
      }, FACT_COUNTS[size]),
    );
  });
}
