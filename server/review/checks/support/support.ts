import { dayOf } from '../../../../shared/dates.ts';
import type { Flag } from '../../../../shared/schemas/proposals.ts';
import { type Message, type Pair, pairOf } from '../../../../shared/schemas/rows.ts';
import { redactSecrets } from '../../../../shared/text/secrets.ts';
import { hasLongBacklog } from '../../../recall/search/fact-corpus.ts';
import { factsMatching } from '../../../recall/similar.ts';
import { cached } from '../../../store/cached.ts';
import type { Store } from '../../../store/store.ts';
import { factState } from '../../../store/tables/facts.ts';
import { turnsAround } from '../../../store/tables/messages.ts';
import { nameOf } from '../../../store/tables/peers.ts';
import { heldNow, zoneOf } from '../../../store/tables/validity.ts';
import type { CheckInput, Statement } from '../check.ts';
import { speakerFlags } from '../evidence.ts';
import { isEnglish } from '../language/is-english.ts';
import { PEOPLE } from '../language/lexicon.ts';
import { markOf, passageOf } from '../language/words.ts';
import { knownAround } from '../likeness.ts';
import { evidenceHeardBy } from '../statements.ts';
import { doubtAbout } from './doubts.ts';
import type { Sources, Turn } from './reading.ts';
import { peopleIn } from './whose.ts';

/** The rules run under the write lock. And a part of the evidence would not do, since they look for what it lacks. */
const MOST_CHARACTERS = 10_000;
/** A longer text is no single claim. */
const LONGEST_FACT = 1_000;
const MOST_FACTS_ON_PEOPLE = 50;
const EARLIER_TURNS = 4;
const EARLIER_LENGTH = 4_000;

function isReadable({ content, evidence }: Statement): boolean {
  const length = evidence?.reduce((sum, message) => sum + String(message.content).length, 0) ?? 0;
  return length > 0 && length <= MOST_CHARACTERS && content.length <= LONGEST_FACT;
}

/** Why the rules cannot read the statement against its evidence, or `null` if they can. */
export function whyUnread(statement: Statement): string | null {
  const { content, evidence } = statement;
  if (!evidence?.length) return 'It cites no message, so it was compared only with memory.';
  if (!isReadable(statement))
    return 'It or its evidence is too long for the rules, so it was compared only with memory.';
  const texts = [content, ...evidence.map((message) => String(message.content))];
  return texts.every(isEnglish)
    ? null
    : 'The rules know only English, so they compared only its digits with the evidence.';
}

function turnsBefore(store: Store, { observer_peer_id }: Statement, evidence: readonly Message[]): Message[] {
  const cited = evidence.map(({ id }) => id);
  const ends = [...new Set([cited[0], cited.at(-1)])].filter((id) => id !== undefined);
  const before = ends.flatMap((end) => turnsAround(store, end, EARLIER_TURNS).filter(({ id }) => id < end));
  const uncited = new Set(before.map(({ id }) => id).filter((id) => !cited.includes(id)));
  return evidenceHeardBy(store, observer_peer_id, [...uncited]);
}

/** A rewording may keep what the fact before it said. */
function replacedBy(store: Store, { replacedId }: Statement): Turn[] {
  const old = replacedId === undefined ? undefined : factState(store, replacedId);
  return old ? [{ id: 0, content: old.content.slice(0, EARLIER_LENGTH), isOwn: true }] : [];
}

const peopleKnownTo = cached('memory changes', (store, pair: Pair, _basis: unknown[]): string[] => {
  const facts = factsMatching(store, { ...pair, status: 'active' }, [...PEOPLE].join(' '), MOST_FACTS_ON_PEOPLE);
  return [...peopleIn(facts.map(({ content }) => passageOf(content.slice(0, LONGEST_FACT))))].sort();
});

/** The queue is checked again after each change to memory, which leaves the sources of most facts as they were. */
const flagsFrom = cached('it is full', (_store, sources: Sources): Flag[] => {
  const doubt = doubtAbout(sources);
  if (!doubt) return [];
  const { message, marked, suggestion } = doubt;
  const flag = { code: 'unsupported', message: redactSecrets(message), marks: marked.flatMap(markOf) };
  return [suggestion === undefined ? flag : { ...flag, suggestion }];
});

/** The fact says something that its evidence does not. */
export function unsupportedFlags(store: Store, { statement }: CheckInput): Flag[] {
  if (!statement?.evidence || !isReadable(statement)) return [];
  // If the words are not the subject's, that is the cause to name.
  if (speakerFlags(store, { texts: [], statement }).length > 0) return [];
  const { content, evidence, subject_peer_id, observer_peer_id } = statement;
  // A flag would repeat parts of the secret, which has a flag of its own.
  if (redactSecrets(content) !== content) return [];
  const turnOf = (message: Message, length?: number): Turn => ({
    id: message.id,
    content: String(message.content).slice(0, length),
    isOwn: message.peer_id === subject_peer_id,
  });
  const earlier = turnsBefore(store, statement, evidence);
  const peers = new Set([observer_peer_id, ...[...earlier, ...evidence].map(({ peer_id }) => peer_id)]);
  return flagsFrom(store, {
    content,
    subject: nameOf(store, subject_peer_id),
    cited: evidence.map((message) => turnOf(message)),
    earlier: [...replacedBy(store, statement), ...earlier.map((message) => turnOf(message, EARLIER_LENGTH))],
    known: [...[...peers].map((id) => nameOf(store, id)), ...knownAround(store, statement)],
    people: peopleKnownTo(store, pairOf(statement), [hasLongBacklog(store), heldNow(store)]),
    saidOn: dayOf(zoneOf(store), String(evidence.at(-1)?.created_at)),
  });
}
