import type { Flag, SimilarFact } from '../../../shared/schemas/proposals.ts';
import type { Pair } from '../../../shared/schemas/rows.ts';
import { quoted, statementForm } from '../../../shared/text/text.ts';
import type { Store } from '../../store/store.ts';
import { cardLines } from '../../store/tables/cards.ts';

/** Half the words in common: "lives in Leeds" and "lives in Oslo". */
const CLOSE = 0.5;
/** Higher, since a different statement on the topic of a discarded one is usually its correction. */
export const NEARLY_THE_SAME = 0.7;

/** Warnings that a statement may repeat or contradict a fact that is stored or was retracted. */
export function likenessFlags(similar: readonly SimilarFact[]): Flag[] {
  const flags: Flag[] = [];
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

/** Retiring a fact does not take it out of the prompt while the card says it too. */
export function stillOnCardFlags(store: Store, pair: Pair, content: string): Flag[] {
  const line = cardLines(store, pair).find((item) => statementForm(item) === statementForm(content));
  return line
    ? [{ code: 'still_on_card', message: `The card also says ${quoted(line)}, so that stays in the prompt.` }]
    : [];
}
