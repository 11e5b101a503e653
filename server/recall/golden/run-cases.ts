import type { CaseResult, GoldenCase, GoldenReport } from '../../../shared/schemas/golden.ts';
import { lightForm } from '../../../shared/text/text.ts';
import type { Store } from '../../store/store.ts';
import { namesOf } from '../../store/tables/peers.ts';
import { hasLongBacklog } from '../search/fact-corpus.ts';
import { unknownNamesIn } from './read-cases.ts';
import { recalledFor } from './recalled.ts';

const RECALL_TARGET = 0.95;

/** A stored case may outlive a peer that it names. It then fails, and says why. */
export function runCase(store: Store, goldenCase: GoldenCase): CaseResult {
  const { expected, forbidden, exact, min_results } = goldenCase;
  const [error = null] = unknownNamesIn(store, goldenCase);
  const recalled = error === null ? recalledFor(store, goldenCase).map(lightForm) : [];
  const isRecalled = (text: string): boolean =>
    recalled.some((result) => (exact ? result === lightForm(text) : result.includes(lightForm(text))));
  const missing_expected = expected.filter((text) => !isRecalled(text));
  const forbidden_hits = forbidden.filter(isRecalled);
  return {
    ...goldenCase,
    passed: error === null && missing_expected.length + forbidden_hits.length === 0 && recalled.length >= min_results,
    result_count: recalled.length,
    expected_hit_rate: expected.length === 0 ? 1 : (expected.length - missing_expected.length) / expected.length,
    missing_expected,
    forbidden_hits,
    error,
  };
}

export function runCases(store: Store, cases: readonly GoldenCase[]): GoldenReport {
  const results = store.read(() => cases.map((goldenCase) => runCase(store, goldenCase)));
  const total = (value: (result: CaseResult) => number): number => results.reduce((sum, one) => sum + value(one), 0);
  const perCase = (sum: number): number => sum / Math.max(cases.length, 1);
  const passed = total((result) => Number(result.passed));
  const figures = {
    cases: cases.length,
    passed,
    failed: cases.length - passed,
    golden_recall_rate: perCase(passed),
    mean_expected_hit_rate: perCase(total((result) => result.expected_hit_rate)),
    forbidden_hit_count: total((result) => result.forbidden_hits.length),
    partial: hasLongBacklog(store),
    recall_target: RECALL_TARGET,
  };
  const peers = cases.flatMap(({ peer, owner, requester }) => [peer ?? [], owner ?? [], requester ?? []].flat());
  return { ...figures, activation_gate: gateOf(figures), results, names: namesOf(store, peers) };
}

function gateOf(
  figures: Pick<GoldenReport, 'cases' | 'forbidden_hit_count' | 'golden_recall_rate'>,
): GoldenReport['activation_gate'] {
  if (figures.cases === 0) return 'NO_GO_NO_GOLDEN_CASES';
  if (figures.forbidden_hit_count > 0) return 'NO_GO_GOLDEN_FORBIDDEN_MATCH';
  return figures.golden_recall_rate < RECALL_TARGET ? 'WATCH_GOLDEN_RECALL_BELOW_TARGET' : 'GO';
}
