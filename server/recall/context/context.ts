import type { Context, ContextLine, Omission } from '../../../shared/schemas/context.ts';
import type { Fact, Pair } from '../../../shared/schemas/rows.ts';
import type { Store } from '../../store/store.ts';
import { type Bookmark, factsChangedSince } from '../../store/tables/prompt-facts.ts';
import { getSetting } from '../../store/tables/settings.ts';
import { heldNow, zoneOf } from '../../store/tables/validity.ts';
import type { Meaning } from '../meaning/meaning.ts';
import { agentScope, type Scope } from '../scope.ts';
import { claimableText } from '../search/passage-corpus.ts';
import { NOTHING_FOUND } from '../search/search.ts';
import { estimateTokens } from '../text/prompt-text.ts';
import { type Requester, visibleFacts, withOwner } from '../visibility.ts';
import { aboutPair } from './about-pair.ts';
import { type Background, FactChooser } from './context-facts.ts';
import { claimLine, passageLine } from './context-lines.ts';
import { layOut, OVER_BUDGET, type Style } from './layout.ts';
import { type Relevant, relevantFacts, relevantPassages } from './relevance.ts';
import { Room } from './room.ts';

/** What the host puts in the prompt by itself. */
export interface HeldByHost {
  fact(fact: Fact): boolean;
  cardLine(item: string): boolean;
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
/** A search is asked for as many lines of this cost as there is room for, and for more if they were shorter. */
const TOKENS_PER_LINE = 24;
/** Where not every fact fits, a turn with a topic is topped up with others to this share of the budget. */
const TOPPED_UP_TO = 1 / 8;
/** hermes-local-memory lists this many of the newest facts as durable, whether or not they match. */
const LABELLED_DURABLE = 8;

const NOTHING_RELEVANT: Relevant = { ...NOTHING_FOUND, weak: [] };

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
  const about = aboutPair(store, scope, pair, { session, isNewSession: !since, isHeld });
  const news = since ? factsChangedSince(store, visible, since) : [];
  const search = (limit: number): Relevant =>
    relevantFacts(store, scope, visible.reader.subject_id ?? undefined, query, limit, meaning);
  const rowsOf = ({ hits }: Relevant): Fact[] => hits.map(({ row }) => row);

  // Whatever may be long has first call on half of what is left, so that it cannot crowd out what follows.
  room.admit(about.identity, Number.POSITIVE_INFINITY);
  facts.tell(facts.pins(), 'pinned', budget / 2, 'pins_overflow');
  const restOfCard = room.admit(about.card, half());
  const beforeFacts = room.left;
  let limit = Math.ceil(budget / TOKENS_PER_LINE);
  let found = search(limit);
  facts.tell(rowsOf(found), 'retrieved', half(), 'over_budget');
  facts.tell(news, 'durable', half(), 'over_budget');
  let spentOnFacts = beforeFacts - room.left;
  room.admit(passageLines(store, scope, query));
  const notices = (): ContextLine[] => (scope.withheld?.notices(query) ?? []).slice(0, MOST_NOTICES).map(claimLine);
  const noticed = notices();
  room.admit(noticed);
  const restOfSummaries = room.admit([...about.summaries.toReversed(), ...about.recent], half());

  const beforeRest = room.left;
  facts.tell(rowsOf(found), 'retrieved', room.left, 'over_budget');
  while (found.hits.length === limit && room.left > TOKENS_PER_LINE && limit < budget) {
    limit *= 4;
    found = search(limit);
    facts.tell(rowsOf(found), 'retrieved', room.left, 'over_budget');
  }
  facts.tell(news, 'durable', room.left, 'over_budget');
  spentOnFacts += beforeRest - room.left;
  const endOfCard = room.admit(restOfCard, half());

  const background = facts.background();
  const fits = background.isAll && facts.costOfNew(background.tellings) <= room.left;
  const isWhole = fits || (!since && found.hits.length === 0);
  const topUp = since ? 0 : budget * TOPPED_UP_TO - spentOnFacts;
  const restReason = isWhole ? 'over_budget' : 'not_matched';
  const unpinned = background.tellings.filter(({ fact }) => facts.omitted.get(fact.id) !== 'pins_overflow');
  if (isWhole || topUp > 0) facts.tell(unpinned, 'durable', isWhole ? room.left : topUp, restReason);
  room.admit([
    ...notices().filter(({ text }) => !noticed.some((line) => line.text === text)),
    ...endOfCard,
    ...restOfSummaries,
  ]);

  if (![...room.lines].some(({ section }) => section !== 'claim')) return noContext(budget);
  const omitted = [...facts.omitted].map(([fact_id, reason]) => ({ fact_id, reason }));
  const hasNoFact = ![...room.lines].some(({ fact_id }) => fact_id);
  const lines = layOut(inOrder(room.lines, about, background, style), style, {
    card: scope.held.when !== 'then' && (about.card.length > 0 ? OVER_BUDGET : '(no card)'),
    durable: hasNoFact && (omitted.some(({ reason }) => reason === 'over_budget') ? OVER_BUDGET : '(no active facts)'),
  });
  const text = lines.map((line) => line.text).join('\n');
  return { text, lines, omitted, tokens: estimateTokens(text), budget, partial: found.partial, found, restReason };
}

function passageLines(store: Store, scope: Scope, query: string): ContextLine[] {
  if (!query) return [];
  return relevantPassages(store, scope, query)
    .filter((passage) => !scope.withheld?.withholds(claimableText(passage)))
    .slice(0, MOST_PASSAGES)
    .map(passageLine);
}

/** Lines are admitted by their importance, and read in their own order: durable facts newest first. */
function inOrder(
  admitted: ReadonlySet<ContextLine>,
  about: Record<string, ContextLine[]>,
  { ages }: Background,
  style: Style,
): ContextLine[] {
  const ageOf = ({ fact_id = '' }: ContextLine): number => ages.get(fact_id) ?? ages.size;
  const isDurable = (line: ContextLine): boolean =>
    line.section === 'durable' ||
    (style === 'labelled' && line.section === 'retrieved' && ageOf(line) < Math.min(LABELLED_DURABLE, ages.size));
  const lines = [...new Set([...Object.values(about).flat(), ...admitted])].filter((line) => admitted.has(line));
  const durable = lines.filter(isDurable).sort((a, b) => ageOf(a) - ageOf(b));
  return [
    ...lines.filter((line) => !isDurable(line)),
    ...durable.map((line) => ({ ...line, section: 'durable' as const })),
  ];
}
