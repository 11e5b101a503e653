import type { ShadowMeasure } from '../../../shared/schemas/shadow.ts';

const RECALL_TARGET = 0.95;
const LATENCY_TARGET_MS = 200;
const LATENCY_PAUSE_MS = 500;

/** A rate or a latency is `null` if no record has one. */
interface Figures {
  records: number;
  compared_records: number;
  production_injection_count: number;
  acl_leakage_count: number;
  no_go_count: number;
  mean_top_k_hit_rate: number | null;
  min_top_k_hit_rate: number | null;
  p50_candidate_latency_ms: number | null;
  p95_candidate_latency_ms: number | null;
  p99_candidate_latency_ms: number | null;
  max_candidate_latency_ms: number | null;
}

export type ShadowSummary = Figures & { activation_gate: string; reason: string };

interface Gate {
  name: string;
  holds(figures: Figures): boolean;
  reason: string;
}

const slowerThan = (ms: number): Omit<Gate, 'name'> => ({
  holds: (figures) => (figures.p99_candidate_latency_ms ?? 0) > ms,
  reason: `The 99th percentile of latency is over ${ms} ms.`,
});

/** The first that holds is the verdict. */
const GATES: Gate[] = [
  {
    name: 'NO_GO_NO_EVIDENCE',
    holds: (figures) => figures.records === 0,
    reason:
      'The log has no turns. Run "memdesk shadow-replay", or chat with recall.shadow on and injections.keep_days above 0.',
  },
  {
    name: 'NO_GO_PRODUCTION_INJECTION_DETECTED',
    holds: (figures) => figures.production_injection_count > 0,
    reason: 'Memory reached a prompt during the trial. See the records where production_injection is true.',
  },
  {
    name: 'NO_GO_ACL_LEAKAGE',
    holds: (figures) => figures.acl_leakage_count > 0,
    reason: 'A context held a fact that its reader may not see. See the records where acl_zero_leakage is false.',
  },
  {
    name: 'NO_GO_HAS_BLOCKING_RECORDS',
    holds: (figures) => figures.no_go_count > 0,
    reason: 'A turn failed. See the records whose go_no_go starts with NO_GO.',
  },
  { name: 'NO_GO_LATENCY_PAUSE', ...slowerThan(LATENCY_PAUSE_MS) },
  { name: 'WATCH_LATENCY_ABOVE_TARGET', ...slowerThan(LATENCY_TARGET_MS) },
  {
    name: 'WATCH_RECALL_BELOW_TARGET',
    holds: (figures) => figures.compared_records === 0,
    reason:
      'No turn matched an entry of USER.md or MEMORY.md, so recall was not measured. Read the contexts in the log.',
  },
  {
    name: 'WATCH_RECALL_BELOW_TARGET',
    holds: (figures) => (figures.mean_top_k_hit_rate ?? 0) < RECALL_TARGET,
    reason: `The mean hit rate is under ${RECALL_TARGET}. The log shows which turns fell short.`,
  },
];
const GO = { name: 'GO', reason: 'Recall and latency meet their targets, and nothing leaked.' };

/** One turn's own verdict. A slow turn does not block, since the percentiles judge speed. */
export function verdictOn({ acl_zero_leakage, candidate_latency_ms, top_k_hit_rate }: ShadowMeasure): string {
  if (!acl_zero_leakage) return 'NO_GO_ACL_LEAKAGE';
  if (candidate_latency_ms > LATENCY_TARGET_MS) return 'WATCH_LATENCY_ABOVE_TARGET';
  return top_k_hit_rate !== null && top_k_hit_rate < RECALL_TARGET ? 'WATCH_RECALL_BELOW_TARGET' : GO.name;
}

export function summarise(records: readonly ShadowMeasure[]): ShadowSummary {
  const ascending = (values: number[]): number[] => values.sort((a, b) => a - b);
  const rates = ascending(records.flatMap((record) => record.top_k_hit_rate ?? []));
  const latencies = ascending(records.map((record) => record.candidate_latency_ms));
  const latencyAt = (percent: number): number | null =>
    latencies[Math.ceil((percent * latencies.length) / 100) - 1] ?? null;
  const mean = rates.reduce((sum, rate) => sum + rate, 0) / rates.length;
  const figures: Figures = {
    records: records.length,
    compared_records: rates.length,
    production_injection_count: records.filter((record) => record.production_injection).length,
    acl_leakage_count: records.filter((record) => !record.acl_zero_leakage).length,
    no_go_count: records.filter((record) => record.go_no_go?.startsWith('NO_GO')).length,
    // Rounded, so that the error of adding floats cannot put a mean of exactly the target under it.
    mean_top_k_hit_rate: rates.length > 0 ? Number(mean.toFixed(6)) : null,
    min_top_k_hit_rate: rates[0] ?? null,
    p50_candidate_latency_ms: latencyAt(50),
    p95_candidate_latency_ms: latencyAt(95),
    p99_candidate_latency_ms: latencyAt(99),
    max_candidate_latency_ms: latencyAt(100),
  };
  const { name, reason } = GATES.find((gate) => gate.holds(figures)) ?? GO;
  return { ...figures, activation_gate: name, reason };
}
