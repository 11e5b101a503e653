import { LIMITS } from '../../../shared/limits.ts';
import type { Context, ContextLine, Omission } from '../../../shared/schemas/context.ts';
import { type Pair, pairOf } from '../../../shared/schemas/rows.ts';
import { cached } from '../../store/cached.ts';
import type { Store } from '../../store/store.ts';
import { cardLines } from '../../store/tables/cards.ts';
import { summariesFor } from '../../store/tables/reflections.ts';
import { tookPart } from '../../store/tables/sessions.ts';
import { getSetting } from '../../store/tables/settings.ts';
import { agentScope, type Scope } from '../scope.ts';
import { claimableText } from '../search/passage-corpus.ts';
import { NOTHING_FOUND } from '../search/search.ts';
import { estimateTokens } from '../text/prompt-text.ts';
import { type Requester, visibleFacts, visiblePair, withOwner } from '../visibility.ts';
import { type FactChoice, pickFacts } from './context-facts.ts';
import { cardLine, claimLine, pairLines, passageLine, sessionLines, summaryLine } from './context-lines.ts';
import { type Relevant, relevantPassages } from './relevance.ts';

export interface ContextRequest extends FactChoice {
  session?: string | undefined;
  /** By default the pair's observer, talking to the owner. */
  scope?: Scope<Requester>;
}

export type BuiltContext = Omit<Context, 'omitted' | 'asked_lines' | 'matches' | 'meaning'> & {
  omitted: Omission[];
  found: Relevant;
};

const MOST_NOTICES = 3;
const MOST_PASSAGES = 3;
export const TITLE = '# Local Memory';
const OVER_BUDGET = '(over budget)';
const SECTIONS = [
  { section: 'identity', heading: '## Identity', whenEmpty: null },
  { section: 'card', heading: '## Compact peer card', whenEmpty: '(no card)' },
  { section: 'durable', heading: '## Durable facts', whenEmpty: '(no active facts)' },
  { section: 'summary', heading: '## Current session summary', whenEmpty: null },
  { section: 'retrieved', heading: '## Relevant retrieved memories', whenEmpty: null },
  { section: 'repository', heading: '## From the repository', whenEmpty: null },
  { section: 'claim', heading: '## Claimed by other agents', whenEmpty: null },
] as const;

const NO_CONTEXT = {
  text: '',
  lines: [],
  omitted: [],
  tokens: 0,
  pins_left_out: 0,
  note: null,
  partial: false,
  found: { ...NOTHING_FOUND, weak: [] },
};

/** The text injected into a prompt, with where each line came from and what did not fit. */
export function buildContext(store: Store, pair: Pair, turn: ContextRequest = {}): BuiltContext {
  const { query = '', scope = agentScope(store, withOwner(pair.observer_peer_id)) } = turn;
  const { requester, withheld } = scope;
  const budget = getSetting(store, 'context.budget');
  const visible = visibleFacts(store, scope, pair.subject_peer_id);
  if (!visible) return { ...NO_CONTEXT, budget };

  const { durable, retrieved, found, omitted } = pickFacts(store, scope, visible.reader, turn);
  const isOpen = ({ text }: ContextLine): boolean => !withheld?.withholds(text);
  const { identity, ...about } = visiblePair(requester, pair.subject_peer_id)
    ? aboutPair(store, pair, turn.session)
    : ABOUT_NOBODY;
  const [card, summaries] = [about.card.filter(isOpen), about.summaries.filter(isOpen)];
  const passages = passageLines(store, scope, query);
  const notices = withheld?.notices(query).map(claimLine) ?? [];
  if ([identity, durable, retrieved, passages].every(({ length }) => length === 0)) return { ...NO_CONTEXT, budget };

  const matching = durable.filter((line) => found.hits.some(({ row }) => row.id === line.fact_id));
  const kept = fitToBudget(budget, identity, card, [
    ...notices.slice(0, MOST_NOTICES),
    ...matching,
    ...retrieved,
    ...passages,
    ...durable,
    ...summaries.toReversed(),
  ]);
  for (const line of [...durable, ...retrieved]) {
    if (line.fact_id && !kept.has(line)) omitted.push({ fact_id: line.fact_id, reason: 'over_budget' });
  }

  const lines = layOut([...identity, ...card, ...durable, ...summaries, ...retrieved, ...passages, ...notices], kept);
  const text = lines.map((line) => line.text).join('\n');
  return {
    text,
    lines,
    omitted,
    tokens: estimateTokens(text),
    budget,
    pins_left_out: 0,
    note: null,
    partial: found.partial,
    found,
  };
}

function passageLines(store: Store, scope: Scope, query: string): ContextLine[] {
  if (!query) return [];
  return relevantPassages(store, scope, query)
    .filter((passage) => !scope.withheld?.withholds(claimableText(passage)))
    .slice(0, MOST_PASSAGES)
    .map(passageLine);
}

const ABOUT_NOBODY = { identity: [], card: [], summaries: [] };

const identityAndCard = cached('memory changes', (store, pair: Pair) => ({
  identity: pairLines(store, pair),
  card: cardLines(store, pair).map(cardLine),
}));

function aboutPair(
  store: Store,
  pair: Pair,
  session: string | undefined,
): Record<keyof typeof ABOUT_NOBODY, ContextLine[]> {
  const { identity, card } = identityAndCard(store, pairOf(pair));
  const summaries =
    session && tookPart(store, session, pair.subject_peer_id)
      ? summariesFor(store, { session_id: session, observer_peer_id: pair.observer_peer_id }).map(summaryLine)
      : [];
  return { identity: [...identity, ...sessionLines(store, session)], card, summaries };
}

/** The card has first call on half of the room, so that a long card cannot crowd out what the question needs. */
function fitToBudget(
  budget: number,
  identity: ContextLine[],
  card: ContextLine[],
  byPriority: ContextLine[],
): Set<ContextLine> {
  const used = SECTIONS.filter(
    ({ section, whenEmpty }) => whenEmpty || [...identity, ...byPriority].some((line) => line.section === section),
  );
  const frame = [TITLE, ...used.map(({ heading }) => `\n${heading}`), OVER_BUDGET, OVER_BUDGET].join('\n');
  const kept = new Set<ContextLine>();
  let tokens = estimateTokens(frame);
  let characters = frame.length;
  const admit = (lines: ContextLine[], mostTokens: number): void => {
    for (const line of lines) {
      const cost = estimateTokens(`${line.text}\n`);
      const length = line.text.length + 1;
      if (kept.has(line) || tokens + cost > mostTokens || characters + length >= LIMITS.contextCharacters) continue;
      kept.add(line);
      tokens += cost;
      characters += length;
    }
  };
  admit(identity, Number.POSITIVE_INFINITY);
  admit(card, (tokens + budget) / 2);
  admit([...byPriority, ...card], budget);
  return kept;
}

function layOut(lines: ContextLine[], kept: Set<ContextLine>): ContextLine[] {
  const blocks = SECTIONS.flatMap(({ section, heading, whenEmpty }) => {
    const all = lines.filter((line) => line.section === section);
    const shown = all.filter((line) => kept.has(line));
    if (shown.length > 0) return [{ text: '' }, { text: heading }, ...shown];
    return whenEmpty ? [{ text: '' }, { text: heading }, { text: all.length > 0 ? OVER_BUDGET : whenEmpty }] : [];
  });
  return [{ text: TITLE }, ...blocks];
}
