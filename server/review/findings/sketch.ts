import type { Pair } from '../../../shared/schemas/rows.ts';
import { shorten, statementForm } from '../../../shared/text/text.ts';
import { termsOf } from '../../recall/text/analyse.ts';
import { LONGEST_TEXT } from '../checks/likeness.ts';
import { TAKES_ONE } from '../checks/relations/cues.ts';

/** A fact as a few numbers. Only facts that share a key are compared, which spares comparing each with every other. */
export interface Sketch {
  /** Its words without people, names and numbers, which are what an update changes. Hashed and sorted. */
  topic: number[];
  /** Shared by facts in the same words. */
  twinKey: number;
  /** Shared by facts that differ only in numbers, or that both say where one lives, say. */
  sureKeys: number[];
  /** Each pair of the topic's first four. Two topics that differ in up to two words have one in common. */
  topicKeys: number[];
}

const PAIRED = 4;
const NAME = /(?<=[^\s.!?] )\p{Lu}\S*/gu;

/** FNV-1a, cut to 31 bits. */
function hashOf(text: string, seed = 0x811c9dc5): number {
  let hash = seed;
  for (let at = 0; at < text.length; at += 1) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash >>> 1;
}

export function pairKeyOf({ subject_peer_id, observer_peer_id }: Pair): number {
  return hashOf(`${subject_peer_id}\n${observer_peer_id}`);
}

export function twinKeyOf(statement: Pair & { content: string }): number {
  return hashOf(statementForm(statement.content), pairKeyOf(statement));
}

export function sketchOf(statement: Pair & { content: string }, subject: ReadonlySet<string>): Sketch {
  const [text, seed] = [shorten(statement.content, LONGEST_TEXT), pairKeyOf(statement)];
  const wordsIn = (part: string): string[] => termsOf(part).filter((term) => !subject.has(term) && !/\d/.test(term));
  const topic = [...new Set(wordsIn(text.replace(NAME, '')).map((term) => hashOf(term)))].sort((a, b) => a - b);
  const first = topic.slice(0, PAIRED);
  const pairs = first.flatMap((one, at) => first.slice(at + 1).map((other) => `${one} ${other}`));
  const takesOne = TAKES_ONE.exec(text.toLowerCase())?.[0];
  return {
    topic,
    twinKey: twinKeyOf(statement),
    sureKeys: [`= ${wordsIn(text).join(' ')}`, ...(takesOne ? [takesOne] : [])].map((key) => hashOf(key, seed)),
    topicKeys: [...pairs, ...(topic.length <= 2 ? topic.map(String) : [])].map((key) => hashOf(key, seed)),
  };
}

/**
 * How much two topics share, from 0 to 1, or 0 if that is too little for the rules. They ask for more where each has
 * words of its own. A few are spared, since a topic here keeps such as the "now two" that takes the place of "three".
 */
export function overlapOf(ours: readonly number[], theirs: readonly number[]): number {
  let [shared, at] = [0, 0];
  for (const term of ours) {
    while (at < theirs.length && (theirs[at] ?? 0) < term) at += 1;
    if (theirs[at] === term) shared += 1;
  }
  const overlap = (2 * shared) / Math.max(1, ours.length + theirs.length);
  const [fewer, more] = [Math.min(ours.length, theirs.length) - shared, Math.max(ours.length, theirs.length) - shared];
  return overlap >= (fewer === 0 || fewer + more <= 3 ? 0.6 : 0.8) || more <= 1 ? overlap : 0;
}
