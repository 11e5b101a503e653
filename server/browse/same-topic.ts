import { LIMITS } from '../../shared/limits.ts';
import { type Fact, pairOf } from '../../shared/schemas/rows.ts';
import { shorten } from '../../shared/text/text.ts';
import { CANDIDATES, factsMatching, termsForPeer } from '../recall/similar.ts';
import { termsOf } from '../recall/text/analyse.ts';
import { WEEKDAYS } from '../recall/text/relative-date.ts';
import { MONTHS } from '../review/checks/language/lexicon.ts';
import { ownWords } from '../review/checks/likeness.ts';
import { statementOf } from '../review/checks/statements.ts';
import type { Store } from '../store/store.ts';
import { validityOf } from '../store/tables/validity.ts';

// No rule sees that "the 10k is off" ends "is running the 10k", but a person does at once, if they are shown both.

const MOST_SHOWN = 2;
/** A word that more of the matches have, such as the person's town, is no sign of one topic. */
const MOST_WITH_WORD = 2;
const SAID_LENGTH = 400;
const TIMES = new Set(termsOf([...MONTHS, ...WEEKDAYS, 'day week month year morning evening night time'].join(' ')));

const namesATopic = (term: string): boolean => /\p{L}/u.test(term) && !TIMES.has(term);

/** Older facts with no end, which share an uncommon word with a new fact or with what the person said to bring it. */
export function olderOnTopic(store: Store, fact: Fact): Fact[] {
  const text = `${fact.content}\n${shorten(ownWords(statementOf(store, fact)), SAID_LENGTH)}`;
  const name = termsForPeer(store, fact.subject_peer_id);
  const said = new Set(termsOf(text).filter((term) => namesATopic(term) && !name.has(term)));
  // Hermes' MEMORY.md is filed under the agent, though much of it is about its person.
  const matches = [...new Set([fact.subject_peer_id, fact.observer_peer_id])]
    .flatMap((subject_peer_id) =>
      factsMatching(store, { ...pairOf(fact), subject_peer_id, status: 'active' }, text, CANDIDATES),
    )
    .filter((other) => other.id !== fact.id && other.content.length <= LIMITS.lineCharacters)
    .map((other) => ({ other, shared: termsOf(other.content).filter((term) => said.has(term)) }));
  const isUncommon = (term: string): boolean =>
    matches.filter(({ shared }) => shared.includes(term)).length <= MOST_WITH_WORD;
  return matches
    .map(({ other, shared }) => ({ other, signs: new Set(shared.filter(isUncommon)).size }))
    .sort((a, b) => b.signs - a.signs)
    .flatMap(({ other, signs }) => (signs > 0 ? other : []))
    .filter(({ id, created_at }) => created_at < fact.created_at && !validityOf(store, id).valid_until)
    .slice(0, MOST_SHOWN);
}
