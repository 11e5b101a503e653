import type { Random } from '../generator/random.ts';
import type { Conversation } from './read.ts';

export type Splicer = Record<'fact' | 'message', () => string>;

/** Real words in new sentences: the first half of one text, and the second half of another. */
export function splice(random: Random, texts: readonly string[]): string {
  const [start, end] = [random.pick(texts).split(' '), random.pick(texts).split(' ')];
  return [...start.slice(0, start.length >> 1), ...end.slice(end.length >> 1)].join(' ');
}

/** Facts from LoCoMo's observations, and messages from its turns. */
export function splicer(random: Random, conversations: Conversation[]): Splicer {
  const sessions = conversations.flatMap((conversation) => conversation.sessions);
  const observations = sessions.flatMap(({ facts }) => facts.map(({ text }) => text));
  const said = sessions.flatMap(({ turns }) => turns.map(({ text }) => text));
  return { fact: () => splice(random, observations), message: () => splice(random, said) };
}
