import type { Fact } from '../../shared/rows.ts';
import { nameOf } from '../store/peers.ts';
import type { Store } from '../store/store.ts';
import { termsOf } from './analyse.ts';
import { type FactScope, factCorpus } from './fact-corpus.ts';
import { shortenedQuery } from './query.ts';
import { frequencyIn, type WeighedWord } from './rank.ts';
import { type Found, type Hit, NOTHING_FOUND, search } from './search.ts';

/** A greeting is no question: "good morning" is not about anything good, or about mornings. */
const PLEASANTRIES = new RegExp(
  [
    String.raw`\b(?:good (?:morning|afternoon|evening|night)|^morning|hello|hi|hey|thanks|thank you|please|(?:good)?bye)\b`,
    String.raw`\b(?:guten (?:morgen|tag|abend)|gute nacht|bonne nuit|buen[oa]s (?:d[ií]as|tardes|noches)|bom dia|boa noite)\b`,
    'доброе утро|добрый (?:день|вечер)|早上好|晚上好|你好|谢谢',
  ].join('|'),
  'gi',
);

/** Beside a good match, one with less than this share of its score is noise. */
const SHARE_OF_BEST = 0.25;

export interface Relevant extends Found<Fact> {
  /** Hits that a search would list, but that do not earn a place in a prompt. */
  weak: Hit<Fact>[];
}

/** The facts that a turn is about. A prompt is not a result page: where nothing matches well, it gets nothing. */
export function relevantFacts(
  store: Store,
  scope: FactScope & { subject_peer_id: string },
  turn: string,
  limit: number,
): Relevant {
  const text = shortenedQuery(turn).replace(PLEASANTRIES, ' ');
  if (text.trim() === '') return { ...NOTHING_FOUND, weak: [] };
  // Evidence orders the facts here, but does not bring any in.
  const found = search({ ...factCorpus(store, scope), evidenceMarks: [] }, text, limit, 'quick');
  const name = termsOf(nameOf(store, scope.subject_peer_id));
  // Most of a pair's facts have the subject's name, so it counts only when it is all that was asked.
  const isOneWord = found.query.words.length === 1 && text === turn;
  const topic = found.query.words.filter(({ term }) => isOneWord || !name.includes(term));
  const telling = topic.filter(({ isLight }) => !isLight);
  const isQuestion = /[?？]|^\W*(?:wh\w+|how|do|does)\b/i.test(text);

  // English words have stems. In other alphabets, a word with another ending is usually the same word.
  const holds = ({ fields }: Hit<Fact>, { term, root }: WeighedWord): boolean =>
    frequencyIn(fields.own, { term, root: /^[a-z]/.test(term) ? null : root }) > 0;
  const isAbout = (hit: Hit<Fact>): boolean =>
    telling.length > 0
      ? telling.some((word) => holds(hit, word))
      : isQuestion && topic.length > 0 && topic.every((word) => holds(hit, word));
  const about = found.hits.filter(isAbout);
  const hits = about.filter(({ score }) => score >= (about[0]?.score ?? 0) * SHARE_OF_BEST);
  return { ...found, hits, weak: found.hits.filter((hit) => !hits.includes(hit)) };
}
