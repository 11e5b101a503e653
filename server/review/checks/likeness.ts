import type { Flag, SimilarFact } from '../../../shared/schemas/proposals.ts';
import { type Pair, pairOf } from '../../../shared/schemas/rows.ts';
import { quoted, statementForm } from '../../../shared/text/text.ts';
import { endpointOf } from '../../models/embeddings.ts';
import { textKey } from '../../models/vectors.ts';
import { hasLongBacklog } from '../../recall/search/fact-corpus.ts';
import { similarFacts } from '../../recall/similar.ts';
import { cached } from '../../store/cached.ts';
import { cachedVector } from '../../store/indexes/vectors.ts';
import type { Store } from '../../store/store.ts';
import { cardLines } from '../../store/tables/cards.ts';
import type { CheckInput, Statement } from './check.ts';

/** Half the words in common: "lives in Leeds" and "lives in Oslo". */
const CLOSE = 0.5;
/** Higher, since a different statement on the topic of a discarded one is usually its correction. */
export const NEARLY_THE_SAME = 0.7;

const nearestFacts = cached(
  'memory changes',
  (store, pair: Pair, content: string, ownIds: string[], _isPartial: boolean) =>
    similarFacts(store, pair, content, ownIds),
);

export function factsNear(store: Store, statement: Statement | undefined): SimilarFact[] {
  if (!statement) return [];
  const ownIds = [statement.factId, statement.replacedId ?? ''];
  return nearestFacts(store, pairOf(statement), statement.content, ownIds, hasLongBacklog(store));
}

export function isComparedByMeaning(store: Store, { content }: Statement): boolean {
  const endpoint = endpointOf(store);
  return endpoint !== null && cachedVector(store, endpoint.model, textKey(content)) !== undefined;
}

export function retractedFlags(store: Store, { statement }: CheckInput): Flag[] {
  const fact = factsNear(store, statement).find(
    ({ status, similarity }) => status === 'retracted' && similarity >= NEARLY_THE_SAME,
  );
  if (!fact) return [];
  return [{ code: 'similar_retracted', message: `It is close to ${quoted(fact.content)}, which was retracted.` }];
}

/** It may repeat or contradict an active fact. */
export function similarFactFlags(store: Store, { statement }: CheckInput): Flag[] {
  const fact = factsNear(store, statement).find(({ status, similarity }) => status === 'active' && similarity >= CLOSE);
  return fact ? [{ code: 'similar_fact', message: `It is close to the existing fact ${quoted(fact.content)}.` }] : [];
}

/** Retiring a fact does not take it out of the prompt while the card says it too. */
export function stillOnCardFlags(store: Store, { withdrawn }: CheckInput): Flag[] {
  if (!withdrawn) return [];
  const line = cardLines(store, withdrawn).find((item) => statementForm(item) === statementForm(withdrawn.content));
  if (!line) return [];
  return [{ code: 'still_on_card', message: `The card also says ${quoted(line)}, so that stays in the prompt.` }];
}
