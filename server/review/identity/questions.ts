import { OWN_CHECK } from '../../../shared/schemas/questions.ts';
import { keyForm } from '../../../shared/text/text.ts';
import { DAY_MS, isWithin, parseTimestamp } from '../../../shared/time.ts';
import { cached } from '../../store/cached.ts';
import { digest } from '../../store/ids.ts';
import {
  insertQuestion,
  type NewQuestion,
  type StoredQuestion,
  storedQuestions,
} from '../../store/ledger/questions.ts';
import type { Store } from '../../store/store.ts';
import { distinctFrom, getPeer, nameOf, resolvePeer } from '../../store/tables/peers.ts';
import { allStandings, doubtfulAliases, type Standing } from './standing.ts';
import { suggestionsFor } from './suggestions.ts';

const DEFERRED_MS = 7 * DAY_MS;
const UNANSWERED = { answer: null, answer_peer_id: null, answered_at: null, history_id: null };

function questionId(peerId: string, question: string): string {
  return `q${digest(peerId, keyForm(question)).slice(0, 10)}`;
}

export function isOpen({ answer }: StoredQuestion): boolean {
  return answer === null || answer === 'later';
}

export function isDeferred(store: Store, { answer, answered_at }: StoredQuestion): boolean {
  return (
    answer === 'later' &&
    isWithin(DEFERRED_MS, parseTimestamp(answered_at ?? '').getTime(), parseTimestamp(store.now()).getTime())
  );
}

export function wasAsked(store: Store, peerId: string, question: string): boolean {
  return storedQuestions(store).some(({ id }) => id === questionId(peerId, question));
}

/** Stores each question until it is answered, and returns their ids. One that was asked before keeps its id. */
export function askQuestions(store: Store, questions: readonly NewQuestion[], askedBy: string): string[] {
  return questions.map((question) => {
    const earlier = storedQuestions(store).filter(({ peer_id }) => peer_id === question.peer_id);
    const id = questionId(question.peer_id, question.question);
    const same =
      earlier.find((other) => other.id === id) ?? earlier.find((other) => asksTheSame(store, question, other));
    if (same) return same.id;
    const peer_name = nameOf(store, question.peer_id);
    insertQuestion(store, { id, ...question, peer_name, asked_by: askedBy, created_at: store.now(), ...UNANSWERED });
    return id;
  });
}

/** An agent words its question differently each night. It is the same one if it suggests nobody new. */
function asksTheSame(store: Store, question: NewQuestion, earlier: StoredQuestion): boolean {
  const peersOf = ({ suggested_aliases }: NewQuestion): string[] =>
    suggested_aliases.map((name) => resolvePeer(store, name)?.id ?? name);
  const considered = [
    question.peer_id,
    ...(isOpen(earlier) ? peersOf(earlier) : distinctFrom(store, question.peer_id)),
  ];
  const isRelevant = isOpen(earlier) ? earlier.asked_by !== OWN_CHECK : earlier.answer === 'different';
  return isRelevant && peersOf(question).every((id) => considered.includes(id));
}

/** Memdesk's own question about a peer. It is derived, not stored, so a read-only store has it too. */
function ownQuestion(store: Store, standing: Standing, earlier: StoredQuestion[]): StoredQuestion[] {
  const { id: peer_id, display_name, created_at } = standing.peer;
  // After "different" there is something to ask only if someone else could be meant.
  const isExhausted = earlier.at(-1)?.answer === 'different' && suggestionsFor(store, peer_id, []).length === 0;
  if (earlier.some(isOpen) || isExhausted) return [];
  const accounts =
    doubtfulAliases(standing)
      .map(({ alias }) => alias)
      .join(', ') || peer_id;
  const question = standing.provisional ? `Who is ${accounts}?` : `Is ${accounts} really ${display_name}?`;
  const id = questionId(peer_id, `${OWN_CHECK} ${earlier.length}`);
  return [
    {
      id,
      peer_id,
      peer_name: display_name,
      question,
      suggested_aliases: [],
      asked_by: OWN_CHECK,
      created_at,
      ...UNANSWERED,
    },
  ];
}

/** Agents' questions, then Memdesk's own. An open one about a peer that has since been merged away is moot. */
export const allQuestions = cached('any write', (store): StoredQuestion[] => {
  const stored = storedQuestions(store);
  const own = allStandings(store)
    .filter(({ unverified, peer }) => unverified && peer.kind !== 'group')
    .flatMap((standing) =>
      ownQuestion(
        store,
        standing,
        stored.filter(({ peer_id }) => peer_id === standing.peer.id),
      ),
    );
  return [...stored.filter((question) => !isOpen(question) || getPeer(store, question.peer_id)), ...own];
});

export function openQuestions(store: Store): StoredQuestion[] {
  return allQuestions(store).filter(isOpen);
}
