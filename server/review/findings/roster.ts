import { type Fact, type Pair, samePair } from '../../../shared/schemas/rows.ts';
import { statementForm } from '../../../shared/text/text.ts';
import { signDistance, signsOf, similarity } from '../../models/vectors.ts';
import { COMPARED } from '../../recall/meaning/nearest.ts';
import { meaningOfStatement } from '../../recall/meaning/statements.ts';
import { asNeighbours, CANDIDATES, type Neighbourhood, termsForPeer } from '../../recall/similar.ts';
import { cached } from '../../store/cached.ts';
import { ROWS_AT_ONCE, type Steps } from '../../store/connection/slices.ts';
import { liveFactsAfter } from '../../store/findings/fact-ages.ts';
import { unexaminedFactIds } from '../../store/findings/scan-queue.ts';
import type { Store } from '../../store/store.ts';
import { getFacts } from '../../store/tables/facts.ts';
import { asItStands } from '../../store/tables/validity.ts';
import type { Statement } from '../checks/check.ts';
import type { Finder } from './finder.ts';
import { overlapOf, pairKeyOf, sketchOf, twinKeyOf } from './sketch.ts';

// A finder for thousands of facts: every live fact's sketch, in memory. It needs no search index, and what it reads for
// one fact is bounded. It only suggests: each fact that it names is read again, so it may be older than the store.

interface Member {
  id: string;
  age: string;
  pairKey: number;
  topic: number[];
  signs: Uint32Array | undefined;
  /** It will be examined in its turn, and find the older facts itself. */
  isQueued: boolean;
  place: number;
}

/** An entry is a key and a place in one number, so that a plain sort puts each key's facts together, oldest first. */
const PLACES = 2 ** 22;
/** Of the facts with one key, this many on each side in time are looked at. */
const REACH = 8;
/** The same for meaning, among a pair's facts. */
const REACH_OF_MEANING = 2_500;
const MOST_BY_WORDS = 4;
/** For a fact that shares a sure key, whatever its topic. */
const HEAD_START = 0.1;
/** So many vectors are enough to tell a pair's usual cosine. */
const SAMPLE = 15;

const namesOfPeer = cached('memory changes', termsForPeer);

function firstAtLeast(sorted: ArrayLike<number>, value: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((sorted[middle] ?? 0) < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

function sampleOf<Item>(items: Item[]): Item[] {
  const step = Math.ceil(items.length / SAMPLE);
  return items.filter((_, index) => index % step === step >> 1);
}

class Roster implements Finder {
  private readonly byId = new Map<string, Member>();
  private readonly embeddedByPair = new Map<number, number[]>();

  constructor(
    private readonly store: Store,
    private readonly members: Member[],
    private readonly entries: Float64Array,
  ) {
    for (const member of members) {
      this.byId.set(member.id, member);
      if (!member.signs) continue;
      const places = this.embeddedByPair.get(member.pairKey) ?? [];
      this.embeddedByPair.set(member.pairKey, places);
      places.push(member.place);
    }
  }

  twins(statement: Fact): Fact[] {
    const wanted = statementForm(statement.content);
    const others = this.having(twinKeyOf(statement), 0, Number.POSITIVE_INFINITY).filter(
      ({ id }) => id !== statement.id,
    );
    return this.load(statement, others)
      .filter(({ content }) => statementForm(content) === wanted)
      .map((fact) => asItStands(this.store, fact));
  }

  around(statement: Statement): Neighbourhood {
    const { store, members } = this;
    const place = this.byId.get(statement.factId)?.place ?? members.length;
    const isWanted = (other: Member): boolean => other.place < place || (other.place > place && !other.isQueued);
    const { topic, sureKeys, topicKeys } = sketchOf(statement, namesOfPeer(store, statement.subject_peer_id));
    // Newer facts have places of their own, or a fact that is examined again could lose sight of an older one.
    const firstOf = (ranked: Member[], most: number): Member[] => [
      ...ranked.filter((other) => other.place < place).slice(0, most),
      ...ranked.filter((other) => other.place > place).slice(0, most),
    ];
    const overlaps = new Map<Member, number>();
    for (const [index, key] of [...sureKeys, ...topicKeys].entries()) {
      const head = index < sureKeys.length ? HEAD_START : 0;
      for (const other of this.having(key, place, REACH)) {
        const overlap = isWanted(other) && !overlaps.has(other) ? overlapOf(topic, other.topic) + head : 0;
        if (overlap > 0) overlaps.set(other, overlap);
      }
    }
    const byWords = [...overlaps]
      .sort(([one, ours], [other, theirs]) => theirs - ours || other.place - one.place)
      .map(([member]) => member);

    const meaning = meaningOfStatement(store, statement.content);
    const nearest = meaning ? this.nearestFirst(statement, place, signsOf(meaning.vector)) : [];
    const byMeaning = firstOf(nearest.filter(isWanted), CANDIDATES);
    const facts = this.load(statement, [...firstOf(byWords, MOST_BY_WORDS), ...byMeaning]);
    const cosines = this.load(statement, sampleOf(nearest.slice(0, COMPARED))).flatMap(({ content }) => {
      const vector = meaningOfStatement(store, content)?.vector;
      return meaning && vector ? similarity(vector, meaning.vector) : [];
    });
    return {
      neighbours: facts.length > 0 ? asNeighbours(store, statement, facts, meaning) : [],
      cosines: cosines.sort((a, b) => b - a),
    };
  }

  private having(key: number, place: number, reach: number): Member[] {
    const { entries, members } = this;
    const at = firstAtLeast(entries, key * PLACES + place);
    const found: Member[] = [];
    for (const step of [-1, 1]) {
      for (let index = step < 0 ? at - 1 : at; Math.abs(index - at) <= reach; index += step) {
        const member = members[(entries[index] ?? -1) - key * PLACES];
        if (!member) break;
        found.push(member);
      }
    }
    return found;
  }

  /** The pair's facts, by how few of their vectors' signs differ from these. */
  private nearestFirst(statement: Statement, place: number, signs: Uint32Array): Member[] {
    const places = this.embeddedByPair.get(pairKeyOf(statement)) ?? [];
    const at = firstAtLeast(places, place);
    const rings = Array.from({ length: signs.length * 32 + 1 }, (): Member[] => []);
    for (const other of places.slice(Math.max(0, at - REACH_OF_MEANING), at + REACH_OF_MEANING)) {
      const member = this.members[other];
      if (member?.signs) rings[signDistance(signs, member.signs)]?.push(member);
    }
    return rings.flat();
  }

  private load(pair: Pair, members: Member[]): Fact[] {
    return getFacts(
      this.store,
      members.map(({ id }) => id),
    ).filter((fact) => samePair(fact, pair));
  }
}

export function* rosterOf(store: Store): Steps<Finder> {
  const queued = new Set(unexaminedFactIds(store));
  const read: Member[] = [];
  /** Until the facts are sorted, an entry's place is that in `read`. */
  const unsorted: number[] = [];
  for (let facts = liveFactsAfter(store, 0, ROWS_AT_ONCE); facts.length > 0; ) {
    store.read(() => {
      for (const fact of facts) {
        const { topic, twinKey, sureKeys, topicKeys } = sketchOf(fact, namesOfPeer(store, fact.subject_peer_id));
        const isActive = fact.status === 'active';
        const vector = isActive ? meaningOfStatement(store, fact.content)?.vector : undefined;
        for (const key of isActive ? [twinKey, ...sureKeys, ...topicKeys] : [twinKey])
          unsorted.push(key * PLACES + read.length);
        const { id, age } = fact;
        read.push({
          id,
          age,
          pairKey: pairKeyOf(fact),
          topic,
          signs: vector && signsOf(vector),
          isQueued: queued.has(id),
          place: 0,
        });
      }
    });
    yield;
    facts = liveFactsAfter(store, facts.at(-1)?.row ?? 0, ROWS_AT_ONCE);
  }
  const members = read.toSorted((a, b) => (a.age < b.age ? -1 : 1));
  for (const [place, member] of members.entries()) Object.assign(member, { place, age: '' });
  yield;
  const entries = Float64Array.from(unsorted).map(
    (entry) => entry - (entry % PLACES) + (read[entry % PLACES]?.place ?? 0),
  );
  yield;
  entries.sort();
  yield;
  return new Roster(store, members, entries);
}
