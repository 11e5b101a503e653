import { signDistance, signsOf, similarity, textKey } from '../../models/vectors.ts';
import {
  type CorpusName,
  cachedVector,
  lastLinkSeq,
  linkedModel,
  signsBetween,
  vectorsOf,
} from '../../store/indexes/vectors.ts';
import type { Store } from '../../store/store.ts';
import { getSetting } from '../../store/tables/settings.ts';
import type { Closeness, Corpus, Searchable } from '../search/corpus.ts';
import type { Meaning } from './meaning.ts';

/** Signs only estimate the order, so this many of the nearest have their vectors compared. */
export const COMPARED = 400;
const LINKS_AT_ONCE = 20_000;

interface Signs {
  linkedId: string;
  through: number;
  blocks: { docs: number[]; signs: Uint32Array }[];
}

const signsByStore = { facts: new WeakMap<Store, Signs>(), messages: new WeakMap<Store, Signs>() };

/** Links are read once and then only added to. One that has gone since is dropped when its vector is read. */
function signsIn(store: Store, corpus: CorpusName, linkedId: string): Signs['blocks'] {
  const last = lastLinkSeq(store);
  const known = signsByStore[corpus].get(store);
  const all = known?.linkedId === linkedId && known.through <= last ? known : { linkedId, through: 0, blocks: [] };
  while (all.through < last) {
    const through = Math.min(all.through + LINKS_AT_ONCE, last);
    const block = signsBetween(store, corpus, all.through, through);
    if (block.docs.length > 0) all.blocks.push(block);
    all.through = through;
  }
  signsByStore[corpus].set(store, all);
  return all.blocks;
}

/** For each number of differing signs, the rows that have it. */
function byDistance(blocks: Signs['blocks'], query: Uint32Array): number[][] {
  const rings = Array.from({ length: query.length * 32 + 1 }, (): number[] => []);
  for (const { docs, signs } of blocks) {
    for (let row = 0; row < docs.length; row += 1)
      rings[signDistance(query, signs, row * query.length)]?.push(docs[row] ?? 0);
  }
  return rings;
}

/** Works outwards until enough rows have passed the filter, so that hidden rows take no places. */
function admitted(rings: number[][], admit: (docs: number[]) => number[]): number[] {
  let docs: number[] = [];
  let waiting: number[] = [];
  for (const [distance, ring] of rings.entries()) {
    waiting = waiting.concat(ring);
    if (waiting.length < COMPARED && distance < rings.length - 1) continue;
    [docs, waiting] = [docs.concat(admit(waiting)), []];
    if (docs.length >= COMPARED) break;
  }
  return [...new Set(docs)].slice(0, 2 * COMPARED);
}

/** The same corpus, searched by meaning too if the query has a vector. */
export function withMeaning<Row extends Searchable>(
  store: Store,
  name: CorpusName,
  corpus: Corpus<Row>,
  meaning: Meaning,
): Corpus<Row> {
  if (!meaning || 'failure' in meaning || !corpus.admitter) return corpus;
  const { endpoint, vector } = meaning;
  const linked = linkedModel(store);
  const rings = linked?.model === endpoint.model ? byDistance(signsIn(store, name, linked.id), signsOf(vector)) : [];
  const closeness: Closeness = {
    nearest: vectorsOf(store, name, admitted(rings, corpus.admitter()))
      .map((row) => ({ doc: row.doc, similarity: similarity(row.vector, vector) }))
      .sort((a, b) => b.similarity - a.similarity),
    of(text) {
      const cached = cachedVector(store, endpoint.model, textKey(text));
      return cached && similarity(cached.vector, vector);
    },
    least: getSetting(store, 'embeddings.min_similarity'),
  };
  return { ...corpus, closeness };
}
