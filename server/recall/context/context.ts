import type { Context, ContextLine, Omission } from '../../../shared/schemas/context.ts';
import type { Fact, Pair } from '../../../shared/schemas/rows.ts';
import type { Store } from '../../store/store.ts';
import { type Bookmark, factsChangedSince } from '../../store/tables/prompt-facts.ts';
import { getSetting } from '../../store/tables/settings.ts';
import { heldNow, zoneOf } from '../../store/tables/validity.ts';
import type { Meaning } from '../meaning/meaning.ts';
import { agentScope, type Scope } from '../scope.ts';
import { claimableText } from '../search/passage-corpus.ts';
import { estimateTokens } from '../text/prompt-text.ts';
import { type Requester, visibleFacts, withOwner } from '../visibility.ts';
import { aboutPair } from './about-pair.ts';
import { FactChooser } from './context-facts.ts';
import { claimLine, outdatedLine, passageLine } from './context-lines.ts';
import { layOut, OVER_BUDGET, type Style } from './layout.ts';
import { NOTHING_RELEVANT, type Relevant, relevantFacts, relevantPassages } from './relevance.ts';
import { Room } from './room.ts';

/** What the host puts in the prompt by itself. */
export interface HeldByHost {
  fact(fact: Fact): boolean;
  cardLine(item: string): boolean;
  /** Facts that have ended or been retracted here, and that it still says. */
  outdated: Fact[];
}

export interface ContextRequest {
  query?: string | undefined;
  meaning?: Meaning;
  session?: string | undefined;
  /** By default the pair's observer, talking to the owner, now. */
  scope?: Scope<Requester>;
  style?: Style;
  heldByHost?: HeldByHost | undefined;
  /** Where memory stood when the conversation was last sent any. Without it, the conversation is new. */
  since?: Bookmark | undefined;
}

export interface BuiltContext extends Pick<Context, 'text' | 'lines' | 'tokens' | 'budget' | 'partial'> {
  omitted: Omission[];
  found: Relevant;
  /** Why the facts that are neither told nor matched are absent. */
  restReason: 'over_budget' | 'not_matched';
}

const MOST_NOTICES = 3;
const MOST_PASSAGES = 3;
/** A search first gives one result for this many tokens of the budget. */
const TOKENS_PER_RESULT = 100;
const SHORTEST_LINE_TOKENS = 24;
/** Where not every fact fits, a turn with a topic is topped up with others to this share of the budget. */
const TOPPED_UP_TO = 1 / 8;
/** hermes-local-memory lists this many of the newest facts, and no others that the query does not match. */
const LABELLED_DURABLE = 8;

export function noContext(budget: number): BuiltContext {
  const empty = { text: '', lines: [], omitted: [], tokens: 0, partial: false };
  return { ...empty, budget, found: NOTHING_RELEVANT, restReason: 'not_matched' };
}

/** What a context depends on besides memory, for a cache's key. */
export function basisOfContext(store: Store): string {
  return JSON.stringify([getSetting(store, 'context.budget'), zoneOf(store), heldNow(store)]);
}

/** The text injected into a prompt, with where each line came from and what did not fit. */
export function buildContext(store: Store, pair: Pair, request: ContextRequest = {}): BuiltContext {
  const { query = '', meaning, session, style = 'prompt', heldByHost, since } = request;
  const { scope = agentScope(store, withOwner(pair.observer_peer_id)) } = request;
  const budget = getSetting(store, 'context.budget');
  const visible = visibleFacts(store, scope, pair.subject_peer_id);
  if (!visible) return noContext(budget);

  const room = new Room(budget);
  const half = (): number => room.left / 2;
  const facts = new FactChooser(store, visible, room, style, (fact) =>
    heldByHost?.fact(fact) ? 'held_by_host' : Boolean(scope.withheld?.withholds(fact.content)) && 'claimed',
  );
  const isHeld = (item: string): boolean => Boolean(heldByHost?.cardLine(item));
  const about = aboutPair(store, scope, pair, { session, isNewSession: !since && style === 'prompt', isHeld });
  const news = facts.worded(since ? factsChangedSince(store, visible, since) : []);
  const search = (limit: number): Relevant =>
    relevantFacts(store, scope, visible.reader.subject_id ?? undefined, query, limit, meaning);
  let found = search(Math.ceil(budget / TOKENS_PER_RESULT));
  const matches = facts.worded(rowsOf(found));

  // Whatever may be long has first call on half of what is left, so that it cannot crowd out what follows.
  room.admit(about.identity, Number.POSITIVE_INFINITY);
  facts.tell(facts.pins(), 'pinned', budget / 2, 'pins_overflow');
  room.admit((heldByHost?.outdated ?? []).map(outdatedLine), half());
  const restOfCard = room.admit(about.card, half());
  if (style === 'labelled') facts.tell(facts.newest(LABELLED_DURABLE), 'durable', half());
  facts.tell(matches, 'retrieved', half());
  facts.tell(news, 'durable', half());
  room.admit(passageLines(store, scope, query));
  room.admit(noticeLines(scope, query));
  const restOfSummaries = room.admit([...about.summaries.toReversed(), ...about.recent], half());

  facts.tell(matches, 'retrieved', room.left);
  while (found.isCutShort && room.left > SHORTEST_LINE_TOKENS && found.hits.length < budget) {
    found = search(found.hits.length * 2);
    facts.tell(facts.worded(rowsOf(found)), 'retrieved', room.left);
  }
  facts.tell(news, 'durable', room.left);
  const endOfCard = room.admit(restOfCard, half());

  const background = style === 'prompt' ? facts.background() : { tellings: facts.newest(LABELLED_DURABLE), fits: true };
  const isFilled = background.fits || (!since && !found.isTopic);
  const topUp = since ? 0 : budget * TOPPED_UP_TO - facts.spent;
  if (isFilled) facts.tell(background.tellings, 'durable', room.left);
  else if (topUp > 0) facts.tell(background.tellings, 'durable', topUp, 'not_matched');
  const noticed = new Set([...room.lines].flatMap(({ section, text }) => (section === 'claim' ? text : [])));
  room.admit([...noticeLines(scope, query).filter(({ text }) => !noticed.has(text)), ...endOfCard, ...restOfSummaries]);

  const admitted = [...new Set([...Object.values(about).flat(), ...room.lines])].filter((line) => room.lines.has(line));
  if (admitted.every(({ section }) => section === 'claim')) return noContext(budget);
  const omitted = [...facts.omitted].map(([fact_id, reason]) => ({ fact_id, reason }));
  const whyNoFact = omitted.some(({ reason }) => reason === 'over_budget') ? OVER_BUDGET : '(no active facts)';
  const lines = layOut(admitted, style, {
    card: scope.held.when !== 'then' && (about.card.length > 0 ? OVER_BUDGET : '(no card)'),
    durable: !admitted.some(({ fact_id }) => fact_id) && whyNoFact,
  });
  const text = lines.map((line) => line.text).join('\n');
  const restReason = isFilled ? 'over_budget' : 'not_matched';
  return { text, lines, omitted, tokens: estimateTokens(text), budget, partial: found.partial, found, restReason };
}

function rowsOf({ hits }: Relevant): Fact[] {
  return hits.map(({ row }) => row);
}

/** The claims that have withheld something so far. */
function noticeLines({ withheld }: Scope, query: string): ContextLine[] {
  return (withheld?.notices(query) ?? []).slice(0, MOST_NOTICES).map(claimLine);
}

function passageLines(store: Store, scope: Scope, query: string): ContextLine[] {
  if (!query) return [];
  return relevantPassages(store, scope, query)
    .filter((passage) => !scope.withheld?.withholds(claimableText(passage)))
    .slice(0, MOST_PASSAGES)
    .map(passageLine);
}
