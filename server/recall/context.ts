import type { Context, ContextLine, Omission } from '../../shared/context.ts';
import { LIMITS } from '../../shared/limits.ts';
import { type Fact, type Pair, pairOf } from '../../shared/rows.ts';
import { claimForm } from '../../shared/text.ts';
import { cardLines } from '../store/cards.ts';
import { latestActiveFacts } from '../store/facts.ts';
import { summariesFor } from '../store/reflections.ts';
import { tookPart } from '../store/sessions.ts';
import { getSetting } from '../store/settings.ts';
import type { Store } from '../store/store.ts';
import { cardLine, factLine, pairLines, sessionLines, summaryLine } from './context-lines.ts';
import type { ReadableEvidence } from './fact-corpus.ts';
import { estimateTokens } from './prompt-text.ts';
import { type Relevant, relevantFacts } from './relevance.ts';

export interface Turn {
  session?: string | undefined;
  query?: string | undefined;
  evidence?: ReadableEvidence | undefined;
  /** Facts that the prompt has from elsewhere. */
  without?: (fact: Fact) => boolean;
}

export type BuiltContext = Omit<Context, 'omitted' | 'matches'> & { omitted: Omission[]; found: Relevant };

const FACTS_PER_SECTION = 8;
const FIRST_CONSIDERED = 12;
const MOST_CONSIDERED = 300;

const TITLE = '# Local Memory';
const OVER_BUDGET = '(over budget)';
const SECTIONS = [
  { section: 'identity', heading: '## Identity', whenEmpty: null },
  { section: 'card', heading: '## Compact peer card', whenEmpty: '(no card)' },
  { section: 'durable', heading: '## Durable facts', whenEmpty: '(no active facts)' },
  { section: 'summary', heading: '## Current session summary', whenEmpty: null },
  { section: 'retrieved', heading: '## Relevant retrieved memories', whenEmpty: null },
] as const;

/** The text injected into a prompt, with where each line came from and what did not fit. */
export function buildContext(store: Store, pair: Pair, { session, query, evidence, without }: Turn = {}): BuiltContext {
  const scope = { ...pairOf(pair), status: 'active' as const, evidence };
  const untilChanged = <T>(name: string, compute: () => T): T =>
    store.untilMemoryChanges(`context ${pair.subject_peer_id}\0${pair.observer_peer_id}\0${name}`, compute);
  const latest = fillSection(new Map(), without, (limit) => ({
    facts: untilChanged(`latest ${limit}`, () => latestActiveFacts(store, pair, limit)),
  }));
  const relevant = fillSection(latest.byClaim, without, (limit) => {
    const found = relevantFacts(store, scope, query ?? '', limit);
    return { found, facts: found.hits.map(({ row }) => row) };
  });
  const { found } = relevant;
  const omitted = [...new Set([...latest.copies, ...relevant.copies])].map(
    (fact_id): Omission => ({ fact_id, reason: 'duplicate' }),
  );
  const durable = latest.picked.map((fact) => untilChanged(`line ${fact.id}`, () => factLine(fact, 'durable')));
  const retrieved = relevant.picked.map((fact) => factLine(fact, 'retrieved'));

  const identity = [...untilChanged('identity', () => pairLines(store, pair)), ...sessionLines(store, session)];
  const card = untilChanged('card', () => cardLines(store, pair).map(cardLine));
  const summaries =
    session && tookPart(store, session, pair.subject_peer_id)
      ? summariesFor(store, { session_id: session, observer_peer_id: pair.observer_peer_id }).map(summaryLine)
      : [];

  const budget = getSetting(store, 'context.budget');
  const matching = durable.filter((line) => found.hits.some(({ row }) => row.id === line.fact_id));
  const kept = fitToBudget(budget, identity, card, [...matching, ...retrieved, ...durable, ...summaries.toReversed()]);
  for (const line of [...durable, ...retrieved]) {
    if (line.fact_id && !kept.has(line)) omitted.push({ fact_id: line.fact_id, reason: 'over_budget' });
  }

  const lines = layOut([...identity, ...card, ...durable, ...summaries, ...retrieved], kept);
  const text = lines.map((line) => line.text).join('\n');
  return { text, lines, omitted, tokens: estimateTokens(text), budget, partial: found.partial, found };
}

interface Section {
  picked: Fact[];
  /** The ids of facts that were passed over, because a picked one or an earlier line makes their claim. */
  copies: string[];
  /** The id of the fact that makes each claim so far. */
  byClaim: Map<string, string>;
}

/** Picks a section's facts from those that `fetch` gives, and asks for more while copies leave it short. */
function fillSection<Fetched extends { facts: Fact[] }>(
  earlier: Section['byClaim'],
  without: Turn['without'],
  fetch: (limit: number) => Fetched,
  limit = FIRST_CONSIDERED,
): Fetched & Section {
  const fetched = fetch(limit);
  const section: Section = { picked: [], copies: [], byClaim: new Map(earlier) };
  for (const fact of fetched.facts) {
    if (section.picked.length === FACTS_PER_SECTION) break;
    if (without?.(fact)) continue;
    const claim = claimForm(fact.content.slice(0, LIMITS.lineCharacters));
    const maker = section.byClaim.get(claim);
    if (maker === undefined) {
      section.picked.push(fact);
      section.byClaim.set(claim, fact.id);
    } else if (maker !== fact.id) section.copies.push(fact.id);
  }
  const isShort = section.picked.length < FACTS_PER_SECTION && fetched.facts.length === limit;
  return isShort && limit < MOST_CONSIDERED
    ? fillSection(earlier, without, fetch, limit * 5)
    : { ...fetched, ...section };
}

/** The card has first call on half of the room, so that a long card cannot crowd out what the question needs. */
function fitToBudget(
  budget: number,
  identity: ContextLine[],
  card: ContextLine[],
  byPriority: ContextLine[],
): Set<ContextLine> {
  const frame = [TITLE, ...SECTIONS.map(({ heading }) => `\n${heading}`), OVER_BUDGET, OVER_BUDGET].join('\n');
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
