import { dayOf } from '../../../shared/dates.ts';
import { LIMITS } from '../../../shared/limits.ts';
import { type Fact, type Message, samePair } from '../../../shared/schemas/rows.ts';
import type { SecondLookItem, ShownTurn } from '../../../shared/schemas/second-look.ts';
import { redactEvenDisguised } from '../../../shared/text/secrets.ts';
import { revealHidden, shorten } from '../../../shared/text/text.ts';
import type { Statement } from '../../review/checks/check.ts';
import { nearestActiveFacts } from '../../review/checks/likeness.ts';
import type { Store } from '../../store/store.ts';
import { turnsAround } from '../../store/tables/messages.ts';
import { nameOf } from '../../store/tables/peers.ts';
import { latestFacts } from '../../store/tables/prompt-facts.ts';
import { heldNow, zoneOf } from '../../store/tables/validity.ts';
import type { Offered } from './due.ts';
import type { Judge } from './judge.ts';
import { passageOf } from './passage.ts';

/** How much an item shows. `cited` and `neighbours` are characters, shared among its messages of that kind. */
export interface Size {
  cited: number;
  neighbours: number;
  related: number;
}

export const FULL: Size = { cited: 4_000, neighbours: 2_000, related: 8 };
export const SMALL: Size = { cited: 600, neighbours: 400, related: 3 };

const RELATED_LENGTH = 400;
/** Two on each side reach the question before a "yes", and the person's next words after the reply. */
const NEIGHBOURS = 2;
const MOST_WITH_NEIGHBOURS = 3;
const MOST_CITED = 40;
const LATEST = 40;

const WEEKDAY = new Intl.DateTimeFormat('en', { weekday: 'long', timeZone: 'UTC' });

const safe = (text: string): string => revealHidden(redactEvenDisguised(text));

/** The cited messages and those around them, in order. */
export function messagesBehind(store: Store, { evidence }: Statement): Message[] {
  const cited = (evidence ?? []).slice(-MOST_CITED);
  const around = cited.slice(-MOST_WITH_NEIGHBOURS).flatMap(({ id }) => turnsAround(store, id, NEIGHBOURS));
  return [...new Map([...cited, ...around].map((message) => [message.id, message])).values()].sort(
    (a, b) => a.id - b.id,
  );
}

function saidOn(store: Store, { created_at }: Message): string | undefined {
  const day = dayOf(zoneOf(store), String(created_at));
  return day === null ? undefined : `${WEEKDAY.format(new Date(day))} ${day}`;
}

/** Shares out `total` characters. What a short text leaves goes to the long ones. */
function lengthForEach(texts: string[], total: number): number {
  const lengths = texts.map(({ length }) => length).sort((a, b) => a - b);
  let left = total;
  for (const [index, length] of lengths.entries()) {
    const share = left / (lengths.length - index);
    if (length > share) return share;
    left -= length;
  }
  return total;
}

function turnsOf(store: Store, statement: Statement, messages: Message[], size: Size): ShownTurn[] {
  const citedIds = new Set(statement.evidence?.map(({ id }) => id));
  // Redacted before it is cut, since half of a secret is no longer recognised.
  const all = messages.map((message) => ({
    message,
    isCited: citedIds.has(message.id),
    text: safe(String(message.content)),
  }));
  const textsOf = (cited: boolean): string[] => all.filter(({ isCited }) => isCited === cited).map(({ text }) => text);
  const [citedLength, otherLength] = [
    lengthForEach(textsOf(true), size.cited),
    lengthForEach(textsOf(false), size.neighbours),
  ];
  const about = `${statement.content} ${statement.quote ?? ''}`;
  return all.map(({ message, isCited, text }) => {
    const otherwise = message.role === 'assistant' ? 'assistant' : 'other';
    return {
      speaker: labelOf(store, message.peer_id),
      role: message.peer_id === statement.subject_peer_id ? 'subject' : otherwise,
      ...(isCited && { cited: true, said_on: saidOn(store, message) }),
      content: passageOf(text, about, isCited ? citedLength : otherLength),
    };
  });
}

function labelOf(store: Store, peerId: string): string {
  return shorten(safe(nameOf(store, peerId)), LIMITS.labelCharacters);
}

/** They fill up the list, since a repeat in other words may share none with its target. */
function latestOfPair(store: Store, statement: Statement): Fact[] {
  const reader = {
    agent_id: statement.observer_peer_id,
    subject_id: statement.subject_peer_id,
    shares: [],
    repo: null,
  };
  return latestFacts(store, { reader, held: heldNow(store) }, LATEST).filter((fact) => samePair(fact, statement));
}

function relatedTo(
  store: Store,
  { statement, isWaiting, createdAt }: Offered,
  judge: Judge,
  most: number,
): SecondLookItem['related'] {
  const nearest = nearestActiveFacts(store, statement, 2 * most);
  const facts = [...nearest, ...latestOfPair(store, statement)]
    .filter(({ id }) => id !== statement.factId && id !== statement.replacedId)
    // A stored fact cannot repeat or outdate one that came after it.
    .filter(({ created_at }) => isWaiting || created_at <= createdAt);
  return [...new Map(facts.map(({ id, content }) => [id, content]))]
    .filter(([id, content]) => !judge.isKeptFrom?.(content, id))
    .slice(0, most)
    .map(([id, content]) => ({ id, content: shorten(safe(content), RELATED_LENGTH) }));
}

export function itemOf(store: Store, offered: Offered, messages: Message[], judge: Judge, size: Size): SecondLookItem {
  const { id, statement, createdAt } = offered;
  return {
    id,
    content: shorten(safe(statement.content), 2 * LIMITS.lineCharacters),
    subject: labelOf(store, statement.subject_peer_id),
    date: dayOf(zoneOf(store), String(statement.evidence?.at(-1)?.created_at ?? createdAt)) ?? '',
    turns: turnsOf(store, statement, messages, size),
    related: relatedTo(store, offered, judge, size.related),
  };
}
