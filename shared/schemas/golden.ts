import { z } from 'zod';
import { LIMITS } from '../limits.ts';
import { plural, quoted } from '../text/text.ts';
import { contextQuerySchema } from './context.ts';
import { namesSchema } from './rows.ts';

const filled = z.string().regex(/\S/, 'must not be blank');

/** A question, with what memory must and must not answer. */
export const goldenCaseSchema = z.object({
  id: filled.max(LIMITS.labelCharacters),
  query: z.string(),
  expected: z.array(filled).default([]),
  forbidden: z.array(filled).default([]),
  owner: filled.optional().describe('The observer'),
  peer: filled.optional().describe('The subject'),
  requester: filled.optional().describe('The agent who asks, and sees only what it may'),
  scope: filled.optional().describe('Search only facts of this scope, and global ones'),
  limit: z.int().min(1).default(10),
  min_results: z.int().min(0).default(1),
  in: z.enum(['facts', 'context']).default('facts').describe('Search the active facts, or build the context'),
  session: filled.optional().describe('For the context'),
  exact: z.boolean().default(false).describe('A text must be a whole result, not a part of one'),
});
export type GoldenCase = z.infer<typeof goldenCaseSchema>;

export const caseResultSchema = goldenCaseSchema.extend({
  passed: z.boolean(),
  result_count: z.number(),
  expected_hit_rate: z.number(),
  missing_expected: z.array(z.string()),
  forbidden_hits: z.array(z.string()),
  error: z.string().nullable().describe('Why it could not run, such as a peer that is gone'),
});
export type CaseResult = z.infer<typeof caseResultSchema>;

export const goldenReportSchema = z.object({
  cases: z.number(),
  passed: z.number(),
  failed: z.number(),
  golden_recall_rate: z.number(),
  mean_expected_hit_rate: z.number(),
  forbidden_hit_count: z.number(),
  recall_target: z.number(),
  partial: z.boolean().describe('The index is not built, so facts were matched by their exact words alone'),
  activation_gate: z.enum([
    'NO_GO_NO_GOLDEN_CASES',
    'NO_GO_GOLDEN_FORBIDDEN_MATCH',
    'WATCH_GOLDEN_RECALL_BELOW_TARGET',
    'GO',
  ]),
  results: z.array(caseResultSchema),
  names: namesSchema,
});
export type GoldenReport = z.infer<typeof goldenReportSchema>;

/** A person's verdict on one line of a context, or on a fact that it left out. */
export const judgedRecallSchema = contextQuerySchema.omit({ about: true, chat: true, repo: true }).extend({
  verdict: z.enum(['expected', 'forbidden']),
  fact_id: z.string().optional(),
  text: filled.describe('The line as shown. A stored fact is taken in its own words instead.'),
});
export type JudgedRecall = z.infer<typeof judgedRecallSchema>;

/** Why a case fails, one phrase for each cause. */
export function faultsOf(result: CaseResult): string[] {
  const { error, missing_expected, forbidden_hits, result_count, min_results } = result;
  if (error !== null) return [error];
  return [
    ...missing_expected.map((text) => `${quoted(text)} is missing`),
    ...forbidden_hits.map((text) => `${quoted(text)} is recalled, and must not be`),
    ...(result_count < min_results ? [`it has ${plural(result_count, 'result')}, and needs ${min_results}`] : []),
  ];
}
