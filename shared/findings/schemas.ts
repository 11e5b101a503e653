import { z } from 'zod';
import { changeSchema } from '../changes/changes.ts';
import { listedFactSchema } from '../schemas/browse.ts';
import { pageSchema } from '../schemas/paging.ts';
import { progressSchema } from '../schemas/progress.ts';
import { checkNameSchema, contextEffectSchema, evidenceSchema, flagSchema } from '../schemas/proposals.ts';
import { namesSchema, pairSchema, timestampSchema } from '../schemas/rows.ts';
import { formatNumber, plural } from '../text/text.ts';
import { FINDING_KINDS, FINDING_NAMES } from './kinds.ts';

export const findingKindSchema = z.enum(FINDING_KINDS);

/** How many findings a person is asked to decide in a day. */
export const HANDFUL = 7;
/** Mending holds the write lock, so more than this take another go. */
export const MOST_MENDED = 1_000;

export const findingSchema = pairSchema.extend({
  id: z.string().describe('It changes when one of its facts does'),
  kind: findingKindSchema,
  fact_ids: z.array(z.string()).describe('The oldest first'),
  message: z.string(),
  excerpt: z.string().describe('The start of the fact or card line, without any credential'),
  fix: z.string().nullable().describe('Its suggested fix, in words'),
  suggestion: z.string().nullable().describe('The wording that its suggested fix gives that, if it rewords a fact'),
  subject_name: z.string(),
  observer_name: z.string(),
  check: checkNameSchema,
  safe: z.boolean().describe('Its fix loses nothing, so it can be mended in bulk'),
  proposal_id: z.string().nullable().describe('A waiting proposal that would change one of its facts, or its card'),
});
export type Finding = z.infer<typeof findingSchema>;

const countsByKind = z.record(findingKindSchema, z.number());

export const healthSchema = z.object({
  total: z.number().describe('The findings of every kind but `unused`, which is no fault'),
  by_kind: countsByKind,
  safe: countsByKind.describe('Those of them that can be mended in bulk'),
  today: z.number().describe("What is left of today's handful, and one for each kind that can be mended in bulk"),
  scanning: z.boolean().describe('Some facts have not been examined since they changed'),
  examined: progressSchema,
});
export type Health = z.infer<typeof healthSchema>;

export const findingsPageSchema = pageSchema(findingSchema).extend(healthSchema.omit({ total: true }).shape);
export type FindingsPage = z.infer<typeof findingsPageSchema>;

export const findingFilterSchema = z.object({
  kind: findingKindSchema.optional(),
  peer: z.string().optional().describe('The subject'),
  safe: z.stringbool().optional(),
});
export type FindingFilter = z.infer<typeof findingFilterSchema>;

export const todaySchema = z.object({
  health: healthSchema,
  items: z.array(findingSchema).describe("What is left of today's handful"),
  decided: z
    .array(z.object({ id: z.string(), title: z.string() }))
    .describe("Today's history entries, the newest first"),
});
export type Today = z.infer<typeof todaySchema>;

const evidencedFactSchema = listedFactSchema.extend({ evidence: z.array(evidenceSchema), flags: z.array(flagSchema) });
export type EvidencedFact = z.infer<typeof evidencedFactSchema>;

export const fixSchema = z.object({ name: z.string(), label: z.string(), changes: z.array(changeSchema) });
export type Fix = z.infer<typeof fixSchema>;

export const findingDetailSchema = findingSchema.extend({
  facts: z.array(evidencedFactSchema).describe('The first few'),
  line: z.string().nullable().describe("The card's line"),
  fixes: z
    .array(fixSchema.extend({ context: z.array(contextEffectSchema).nullable() }))
    .describe('The suggested one first. `context` is null if the store is read-only or busy.'),
  wording: z.string().nullable().describe('What an edit starts from, if the finding takes one'),
  names: namesSchema,
});
export type FindingDetail = z.infer<typeof findingDetailSchema>;

export const fixRequestSchema = z.strictObject({
  fix: z.string().optional().describe('The name of one of its fixes. By default the suggested one.'),
  content: z.string().optional().describe('A wording of your own, in place of a fix'),
});
export type FixRequest = z.infer<typeof fixRequestSchema>;

export const trendSchema = z.object({
  unit: z.enum(['week', 'month', 'year']),
  periods: z.array(
    z.object({
      from: z.string().describe('Its first day, in UTC'),
      learned: z.number(),
      ended: z.number().describe('Ended, replaced, merged or retracted'),
      in_use: z.number().describe('Learned by its end, and not ended'),
    }),
  ),
});
export type Trend = z.infer<typeof trendSchema>;

export const learnedSchema = z.object({
  items: z.array(
    evidencedFactSchema.extend({
      history_id: z.string(),
      learned_at: timestampSchema,
      replaces: z.string().nullable().describe('The text of the fact whose place it took'),
      older: z.array(z.object({ id: z.string(), content: z.string() })).describe('Facts on its topic that it may end'),
    }),
  ),
  total: z.number(),
  through: z.number().describe('For `POST /api/learned/visit`'),
  is_noted: z.boolean().describe('A visit has been noted that saw all of these'),
});
export type Learned = z.infer<typeof learnedSchema>;

/** Such as "2 conflicts and 300 duplicates". */
export function describeFindings({ by_kind }: Pick<Health, 'by_kind'>): string {
  const kinds = FINDING_KINDS.filter((kind) => kind !== 'unused' && by_kind[kind] > 0);
  return new Intl.ListFormat('en-GB').format(kinds.map((kind) => plural(by_kind[kind], ...FINDING_NAMES[kind])));
}

export function describeScan({ examined: { done, total } }: Pick<Health, 'examined'>): string {
  return `Examined ${formatNumber(done)} of ${plural(total, 'fact')}`;
}
