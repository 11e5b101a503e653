import type { Flag, SimilarFact } from '../../../shared/proposals.ts';
import { type Pair, pairOf } from '../../../shared/rows.ts';
import { claimForm, quoted } from '../../../shared/text.ts';
import { termsOf } from '../../recall/analyse.ts';
import { likenessTo } from '../../recall/similar.ts';
import { asksAbout, rejectionStamp } from '../../store/asks.ts';
import { cardLines } from '../../store/cards.ts';
import type { Store } from '../../store/store.ts';

/** Half the words in common: "lives in Leeds" and "lives in Oslo". */
const CLOSE = 0.5;
/** Higher, since a different claim on the topic of a discarded one is usually its correction. */
const NEARLY_THE_SAME = 0.7;
const REJECTIONS_COMPARED = 500;

/** Warnings that a claim may repeat or contradict something that the person has already ruled on. */
export function likenessFlags(store: Store, pair: Pair, content: string, similar: readonly SimilarFact[]): Flag[] {
  const flags: Flag[] = [];
  const likeness = likenessTo(store, pair, content);
  const rejected = rejectedClaims(store, pair).find(({ terms }) => likeness(terms) >= NEARLY_THE_SAME);
  if (rejected) {
    const why = rejected.reason ? ` The reason was ${quoted(rejected.reason)}.` : '';
    flags.push({
      code: 'similar_rejected',
      message: `It is close to ${quoted(rejected.text)}, which was rejected.${why}`,
    });
  }
  const retracted = similar.find(({ status, similarity }) => status === 'retracted' && similarity >= NEARLY_THE_SAME);
  if (retracted) {
    flags.push({
      code: 'similar_retracted',
      message: `It is close to ${quoted(retracted.content)}, which was retracted.`,
    });
  }
  const existing = similar.find(({ status, similarity }) => status === 'active' && similarity >= CLOSE);
  if (existing) {
    flags.push({ code: 'similar_fact', message: `It is close to the existing fact ${quoted(existing.content)}.` });
  }
  return flags;
}

function rejectedClaims(store: Store, pair: Pair): { text: string; reason: string | null; terms: readonly string[] }[] {
  return store.untilMemoryChanges(`rejected claims ${JSON.stringify(pairOf(pair))} ${rejectionStamp(store)}`, () =>
    asksAbout(store, pairOf(pair), 'rejected', REJECTIONS_COMPARED)
      .filter(({ op }) => op === 'add_fact' || op === 'replace_fact')
      .map(({ text, reason }) => ({ text, reason, terms: termsOf(text) })),
  );
}

/** Retiring a fact does not take it out of the prompt while the card says it too. */
export function stillOnCardFlags(store: Store, pair: Pair, content: string): Flag[] {
  const line = cardLines(store, pair).find((item) => claimForm(item) === claimForm(content));
  return line
    ? [{ code: 'still_on_card', message: `The card also says ${quoted(line)}, so that stays in the prompt.` }]
    : [];
}
