import type { Flag, SimilarFact } from '../../../shared/schemas/proposals.ts';
import { type Fact, type Pair, pairOf } from '../../../shared/schemas/rows.ts';
import { quoted, shorten, statementForm } from '../../../shared/text/text.ts';
import { endpointOf } from '../../models/embeddings.ts';
import { areFactsEmbedded, meaningOfStatement, meaningStamp } from '../../recall/meaning/statements.ts';
import { hasLongBacklog } from '../../recall/search/fact-corpus.ts';
import { type Neighbour, type Neighbourhood, neighboursOf } from '../../recall/similar.ts';
import { cached } from '../../store/cached.ts';
import type { Store } from '../../store/store.ts';
import { cardLines } from '../../store/tables/cards.ts';
import { nameOf } from '../../store/tables/peers.ts';
import { heldNow, validityOf } from '../../store/tables/validity.ts';
import { endsBefore } from '../ops/dating.ts';
import type { CheckInput, Statement } from './check.ts';
import { isEnglish } from './language/is-english.ts';
import { type Pairing, type Relation, relationOf } from './relations/relation.ts';
import { shareASlot } from './relations/slots.ts';

/** A different statement on the topic of a discarded one is usually its correction, so this is high. */
export const NEARLY_THE_SAME = 0.7;
const MOST_SHOWN = 3;
/** A few more are compared by their words. "20 mg of iron" is as near to every other "20 mg" as to "10 mg of iron". */
const MOST_COMPARED = 8;
export const LONGEST_TEXT = 4_000;
/** Shared words break near ties. In a language that the model does not know, they count as much as it does. */
const WEIGHT_OF_WORDS = 0.2;
/** Two facts about one's home, say, come this much of the way nearer. */
const SAME_SLOT = 0.2;
/** The cosine of two unrelated facts about one person, by the built-in model. Many others put them far higher. */
const UNRELATED = 0.4;
const UNRELATED_BY_OTHERS = 0.7;
const FEWEST_TO_JUDGE_BY = 6;
/** Servers have it under several names. */
const DEFAULT_MODEL_NAMES = /all-minilm/i;

const neighbourhoodAt = cached('memory changes', (store, pair: Pair, content: string, _basis: unknown[]) =>
  neighboursOf(store, pair, content, meaningOfStatement(store, content)),
);

export function neighbourhoodOf(store: Store, statement: Statement): Neighbourhood {
  const { content, factId, replacedId } = statement;
  const { neighbours, cosines } = neighbourhoodAt(store, pairOf(statement), content, [
    hasLongBacklog(store),
    meaningStamp(store),
    heldNow(store),
  ]);
  return { neighbours: neighbours.filter(({ fact }) => fact.id !== factId && fact.id !== replacedId), cosines };
}

export function nearestActive(
  store: Store,
  statement: Statement,
  neighbours: readonly Neighbour[],
  limit = MOST_SHOWN,
): (Neighbour & { nearness: number })[] {
  const weight = isUnderstood(store, statement) ? WEIGHT_OF_WORDS : 1;
  const nearnessOf = ({ fact, byWords, byMeaning, vagueness }: Neighbour): number => {
    const near = byMeaning === undefined ? byWords : (byMeaning - vagueness / 2 + weight * byWords) / (1 + weight);
    return shareASlot(statement.content, fact.content) ? near + SAME_SLOT * (1 - near) : near;
  };
  return neighbours
    .filter(({ fact }) => fact.status === 'active')
    .map((neighbour) => ({ ...neighbour, nearness: nearnessOf(neighbour) }))
    .sort((a, b) => b.nearness - a.nearness)
    .slice(0, limit);
}

export function nearestActiveFacts(store: Store, statement: Statement, limit = MOST_SHOWN): SimilarFact[] {
  const { neighbours } = neighbourhoodOf(store, statement);
  return nearestActive(store, statement, neighbours, limit).map(({ fact, nearness }) => ({
    id: fact.id,
    content: shorten(fact.content, LONGEST_TEXT),
    status: fact.status,
    created_at: fact.created_at,
    similarity: Math.round(Math.min(1, Math.max(0, nearness)) * 100) / 100,
  }));
}

/** The facts that have a word of the statement and that it may build on, such as one that gives a name. */
export function knownAround(store: Store, statement: Statement): string[] {
  return neighbourhoodOf(store, statement)
    .neighbours.filter(({ fact, byWords }) => byWords > 0 && (fact.status === 'active' || fact.status === 'superseded'))
    .map(({ fact }) => shorten(fact.content, LONGEST_TEXT))
    .sort();
}

export function ownWords({ evidence, subject_peer_id }: Statement): string {
  const own = (evidence ?? []).filter(({ peer_id }) => peer_id === subject_peer_id);
  return shorten(own.map(({ content }) => String(content)).join('\n'), LONGEST_TEXT);
}

export function isComparedByMeaning(store: Store, { content }: Statement): boolean {
  const meaning = meaningOfStatement(store, content);
  return meaning !== undefined && areFactsEmbedded(store, meaning.endpoint.model);
}

export function retractedFlags(store: Store, { statement }: CheckInput): Flag[] {
  const { neighbours = [] } = statement ? neighbourhoodOf(store, statement) : {};
  const twin = neighbours.find(({ fact, byWords }) => fact.status === 'retracted' && byWords >= NEARLY_THE_SAME);
  if (!twin) return [];
  return [{ code: 'similar_retracted', message: `It is close to ${quoted(twin.fact.content)}, which was retracted.` }];
}

function hasDefaultModel(store: Store): boolean {
  return DEFAULT_MODEL_NAMES.test(endpointOf(store)?.model ?? '');
}

/** That model knows only English, and finds unrelated texts in other languages close. */
function isUnderstood(store: Store, { content }: Statement): boolean {
  return isEnglish(content) || !hasDefaultModel(store);
}

/** Models differ in what they call near, so a cosine counts by how far it stands above the pair's usual one. */
function usualCosine(store: Store, cosines: readonly number[]): number {
  if (cosines.length >= FEWEST_TO_JUDGE_BY) return Math.max(UNRELATED, cosines[cosines.length >> 1] ?? 0);
  return hasDefaultModel(store) ? UNRELATED : UNRELATED_BY_OTHERS;
}

const relationIn = cached('it is full', (_store, pairing: Pairing) => relationOf(pairing) ?? null);

/** The neighbour that a statement most likely says again, or takes the place of. */
export function strongestRelation(
  store: Store,
  statement: Statement,
  { neighbours, cosines }: Neighbourhood,
): (Relation & { fact: Fact }) | undefined {
  const { content, subject_peer_id } = statement;
  const usual = usualCosine(store, cosines);
  const goesByMeaning = usual < 0.99 && isUnderstood(store, statement);
  const said = ownWords(statement);
  const subject = nameOf(store, subject_peer_id);
  const [strongest] = nearestActive(store, statement, neighbours, MOST_COMPARED)
    .map((neighbour, place) => (place < MOST_SHOWN ? neighbour : { ...neighbour, byMeaning: undefined }))
    .filter(({ byWords }, place) => place < MOST_SHOWN || byWords >= NEARLY_THE_SAME)
    // What is over by the time that it starts is neither said again nor outdated.
    .filter(
      ({ fact }) =>
        !statement.valid_from || !endsBefore(store, validityOf(store, fact.id).valid_until, statement.valid_from),
    )
    .flatMap(({ fact, byMeaning }) => {
      const closeness = goesByMeaning && byMeaning !== undefined ? (byMeaning - usual) / (1 - usual) : undefined;
      const relation = relationIn(store, {
        content,
        stored: shorten(fact.content, LONGEST_TEXT),
        subject,
        said,
        closeness,
      });
      // Its author has said which fact it outdates, and nearness in meaning is too little to suspect a second.
      const isSecondGuess = statement.replacedId && relation?.code === 'outdates_fact' && relation.check === 'meaning';
      return relation && !isSecondGuess ? { ...relation, fact } : [];
    })
    .sort((a, b) => b.strength - a.strength);
  return strongest;
}

export function relationFlags(store: Store, { statement }: CheckInput): Flag[] {
  const strongest = statement && strongestRelation(store, statement, neighbourhoodOf(store, statement));
  if (!strongest) return [];
  const { code, check, marks, fact } = strongest;
  const message = `It seems to ${code === 'repeats_fact' ? 'repeat' : 'replace'} a stored fact: ${quoted(fact.content)}`;
  return [{ code, message, fact_id: fact.id, marks, ...(check === 'meaning' && { check }) }];
}

/** Retiring a fact does not take it out of the prompt while the card says it too. */
export function stillOnCardFlags(store: Store, { withdrawn }: CheckInput): Flag[] {
  if (!withdrawn) return [];
  const line = cardLines(store, withdrawn).find((item) => statementForm(item) === statementForm(withdrawn.content));
  if (!line) return [];
  return [{ code: 'still_on_card', message: `The card also says ${quoted(line)}, so that stays in the prompt.` }];
}
