import { messageOf } from '../../../shared/errors.ts';
import type { ContextLine } from '../../../shared/schemas/context.ts';
import { type Fact, type Pair, pairOf } from '../../../shared/schemas/rows.ts';
import type { ShadowRecord } from '../../../shared/schemas/shadow.ts';
import { keyForm, shorten } from '../../../shared/text/text.ts';
import { buildContext } from '../../recall/context/context.ts';
import { agentScope } from '../../recall/scope.ts';
import { isVisible, type Requester, visibleFacts } from '../../recall/visibility.ts';
import type { Store } from '../../store/store.ts';
import { getFacts } from '../../store/tables/facts.ts';
import { storable } from '../storable.ts';
import { verdictOn } from './gates.ts';
import { matchingEntries } from './incumbent.ts';

export interface ShadowTurn extends Pick<ShadowRecord, 'timestamp' | 'phase' | 'query' | 'session_id'> {
  requester: Requester;
  pair: Pair;
}

const LOGGED_QUERY_LENGTH = 2_000;

function rounded(value: number): number {
  return Number(value.toFixed(3));
}

function timed<T>(work: () => T): [T, number] {
  const start = performance.now();
  return [work(), rounded(performance.now() - start)];
}

/** With the facts that Hermes' files also hold, which a real turn leaves out: they are what is being compared. */
function contextFor(
  store: Store,
  { pair, requester, query, session_id }: ShadowTurn,
): { lines: ContextLine[]; error?: string } {
  try {
    return {
      lines: buildContext(store, pair, { session: session_id, query, scope: agentScope(store, requester) }).lines,
    };
  } catch (error) {
    return { lines: [], error: messageOf(error) };
  }
}

/** Checks each fact against the grants by itself, apart from the search that found it. */
export function mayReadAll(store: Store, requester: Requester, facts: Fact[]): boolean {
  const scope = agentScope(store, requester);
  return facts.every((fact) => isVisible(store, visibleFacts(store, scope, fact.subject_peer_id), fact.id));
}

/** An entry is returned if a fact or a line holds all of its words in order, whatever the case and punctuation. */
function missedEntries(entries: string[], facts: Fact[], lines: ContextLine[]): string[] {
  const padded = (text: string): string => ` ${keyForm(text)} `;
  const said = [
    ...facts.map(({ content }) => content),
    ...lines.flatMap(({ text, fact_id }) => (fact_id ? [] : text)),
  ].map(padded);
  return entries.filter((entry) => !said.some((claim) => claim.includes(padded(entry))));
}

/** Builds the turn's context, and sets it beside what the incumbent's entries have on the same query. It only reads. */
export function compareTurn(store: Store, turn: ShadowTurn, entries: readonly string[]): ShadowRecord {
  const [matching, legacy_latency_ms] = timed(() => matchingEntries(entries, turn.query));
  const [{ lines, error }, candidate_latency_ms] = timed(() => contextFor(store, turn));
  const results = lines.filter(({ section }) => section && section !== 'identity');
  const facts = getFacts(
    store,
    results.flatMap(({ fact_id }) => fact_id ?? []),
  );
  const missed = missedEntries(
    matching.map((entry) => storable(store, entry)),
    facts,
    results,
  );
  const measure = {
    top_k_hit_rate: matching.length > 0 ? rounded(1 - missed.length / matching.length) : null,
    legacy_latency_ms,
    candidate_latency_ms,
    latency_delta_ms: rounded(candidate_latency_ms - legacy_latency_ms),
    acl_zero_leakage: mayReadAll(store, turn.requester, facts),
  };
  return {
    timestamp: turn.timestamp,
    phase: turn.phase,
    query: shorten(storable(store, turn.query), LOGGED_QUERY_LENGTH),
    legacy_count: matching.length,
    candidate_count: results.length,
    ...measure,
    go_no_go: error === undefined ? verdictOn(measure) : 'NO_GO_RECALL_FAILED',
    session_id: turn.session_id,
    ...pairOf(turn.pair),
    missed,
    context: storable(store, lines.map(({ text }) => text).join('\n')),
    error,
  };
}
