import { z } from 'zod';

const shadowRecordSchema = z.object({
  timestamp: z.string(),
  phase: z.enum(['live', 'replay']),
  query: z.string(),
  legacy_count: z.number().describe("Entries of Hermes' own files that match the query"),
  candidate_count: z.number().describe('Facts, card lines and summaries in the context'),
  top_k_hit_rate: z.number().min(0).max(1).nullable().describe('Null if no entry matches'),
  legacy_latency_ms: z.number(),
  candidate_latency_ms: z.number().min(0),
  latency_delta_ms: z.number(),
  acl_zero_leakage: z.boolean(),
  go_no_go: z.string(),
  session_id: z.string(),
  subject_peer_id: z.string(),
  observer_peer_id: z.string(),
  missed: z.array(z.string()).describe('The matching entries that the context lacks'),
  context: z.string().describe('What the agent would have been told'),
  error: z.string().optional().describe('Why the context could not be built'),
});
/** One turn of a shadow log. Up to `go_no_go`, the keys are those of AgentMemoryOS. */
export type ShadowRecord = z.infer<typeof shadowRecordSchema>;

/** What a summary reads from a record, whichever program wrote it. */
export const shadowMeasureSchema = shadowRecordSchema
  .pick({ top_k_hit_rate: true, candidate_latency_ms: true, acl_zero_leakage: true, go_no_go: true })
  .partial({ go_no_go: true })
  .extend({ production_injection: z.boolean().optional() });
export type ShadowMeasure = z.infer<typeof shadowMeasureSchema>;
