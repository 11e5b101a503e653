import { z } from 'zod';
import { type Change, changeSchema } from '../changes/changes.ts';
import { conflictSchema, errorReplySchema } from './errors.ts';
import { factStatusSchema, namesSchema, pairSchema, timestampSchema } from './rows.ts';
import { validityEditShape } from './validity.ts';

/** The server's table of checks has the codes, and publishes them in the API's description. */
export const flagCodeSchema = z.string();

/** The three ways in which a fact is compared with its evidence and with memory. */
export const checkNameSchema = z.enum(['rules', 'meaning', 'second_look']);
export type CheckName = z.infer<typeof checkNameSchema>;

const markSchema = z.object({
  message_id: z.number().nullable().describe("The cited message that has the words, or null for the change's content"),
  start: z.number().describe('In UTF-16 code units'),
  end: z.number(),
});
export type Mark = z.infer<typeof markSchema>;

export const flagSchema = z.object({
  code: flagCodeSchema,
  message: z.string(),
  check: checkNameSchema.optional().describe('Which check raised it, if not the rules'),
  fact_id: z.string().optional().describe('The active fact that it repeats or outdates'),
  marks: z.array(markSchema).optional().describe('The words at issue'),
  suggestion: z.string().optional().describe('A wording that the person may take as an edit'),
  suggested_until: z.string().optional().describe('The end that goes with that wording, if the fact is an event'),
});
export type Flag = z.infer<typeof flagSchema>;

export const excerptSchema = z.object({
  id: z.number(),
  session_id: z.string(),
  peer_id: z.string(),
  speaker: z.string(),
  role: z.string(),
  content: z.string(),
  shortened: z.boolean(),
  created_at: timestampSchema,
});
export type Excerpt = z.infer<typeof excerptSchema>;

export const evidenceSchema = z.object({
  message_id: z.number(),
  message: excerptSchema.nullable().describe('Null when the store no longer has it'),
  previous: excerptSchema.nullable(),
  next: excerptSchema.nullable(),
});
export type Evidence = z.infer<typeof evidenceSchema>;

const similarFactSchema = z.object({
  id: z.string(),
  content: z.string(),
  status: factStatusSchema,
  created_at: timestampSchema,
  similarity: z.number().describe('From 0 to 1: by shared words, and mostly by meaning once that check has run'),
});
export type SimilarFact = z.infer<typeof similarFactSchema>;

export const mergePreviewSchema = z.object({
  aliases: z.array(z.string()),
  messages: z.number(),
  sessions: z.number(),
  facts: z.number(),
  card_lines: z.number(),
});
export type MergePreview = z.infer<typeof mergePreviewSchema>;

export const decisionSchema = z.enum(['accept', 'reject']);
export type Decision = z.infer<typeof decisionSchema>;

/** What the store says about one change. */
const checkReportSchema = z.object({
  flags: z.array(flagSchema),
  evidence: z.array(evidenceSchema),
  similar: z.array(similarFactSchema).describe('The three nearest active facts, nearest first'),
  flagged_facts: z.array(similarFactSchema.omit({ similarity: true })).describe('The facts that its flags name'),
  checked: z.array(checkNameSchema).describe('The checks that have run on its present wording'),
  checked_note: z.string().nullable().describe('Why the rules could not read its fact against the evidence'),
  moves: mergePreviewSchema.nullable().describe('What a merge would move'),
  new_readers: z.array(z.string()).describe('Who would newly be able to read the fact, in words'),
});
export type CheckReport = z.infer<typeof checkReportSchema>;

const reviewShape = {
  ...checkReportSchema.shape,
  flag_keys: z.array(z.string()).describe('A name for each of `flags`, in their order'),
  id: z.string(),
  decision: decisionSchema,
  proposed: changeSchema.nullable().describe('The change as its author wrote it, once a person has edited it'),
  alternatives: z.array(z.string()).describe('Other wordings proposed for the same replacement'),
  conflict: conflictSchema.nullable(),
  noop: z.boolean().describe('The store or an earlier change already says this, so applying it writes nothing'),
};

// Each op is extended by itself: an intersection is published as an `allOf` whose halves forbid each other's keys.
const reviewedChangeSchema = z.union(
  changeSchema.options.map((option: z.ZodObject) => option.extend(reviewShape)),
) as unknown as z.ZodType<Change & z.infer<z.ZodObject<typeof reviewShape>>>;
export type ReviewedChange = z.infer<typeof reviewedChangeSchema>;

export const proposalStatusSchema = z.enum(['pending', 'applied', 'rejected', 'obsolete']);
export type ProposalStatus = z.infer<typeof proposalStatusSchema>;

const coverageSchema = z.object({
  facts: z.number().describe('The accepted changes that state a fact'),
  evidence: z.number().describe('How many of them the rules have read against their evidence'),
  meaning: z.number().describe('How many have been compared with memory by meaning'),
  second_look: z.number().describe('How many have had a second look'),
});
export type Coverage = z.infer<typeof coverageSchema>;

export const proposalSummarySchema = z.object({
  id: z.string(),
  type: z.string().describe('The patch type, or what else made it'),
  title: z.string(),
  excerpt: z.string().nullable().describe('The start of the first fact, card line or summary that it is about'),
  status: proposalStatusSchema,
  revision: z.number(),
  stale: z.boolean().describe('An accepted change has a conflict'),
  author: z.string().describe('A peer id, or "operator"'),
  author_name: z.string(),
  via: z.string().describe('How it arrived, such as cli, api or cron'),
  reason: z.string().nullable(),
  created_at: timestampSchema,
  decided_at: timestampSchema.nullable(),
  decision_reason: z.string().nullable(),
  history_id: z.string().nullable(),
  undone: z.boolean(),
  change_count: z.number(),
  accepted_count: z.number(),
  write_count: z.number().describe('The accepted changes that would write something or, once it is applied, that did'),
  flag_count: z.number().describe('Flags on the accepted changes of a waiting proposal'),
  flag_keys: z.array(z.string()).describe('Those flags, for an approval to name'),
  coverage: coverageSchema.describe('How far the checks of a waiting proposal have come'),
  checking: z.boolean().describe('A check that Memdesk runs itself is still due'),
});
export type ProposalSummary = z.infer<typeof proposalSummarySchema>;

export const contextEffectSchema = pairSchema.extend({ before: z.string(), after: z.string() });
export type ContextEffect = z.infer<typeof contextEffectSchema>;

export const proposalSchema = proposalSummarySchema.extend({
  changes: z.array(reviewedChangeSchema),
  context: z.array(contextEffectSchema).nullable(),
  context_unavailable: z.enum(['read_only', 'busy']).nullable().describe('Why `context` is null'),
  context_note: z.string().nullable().describe('What the preview cannot take into account'),
  names: namesSchema,
  warnings: z.array(z.string()),
  question_ids: z.array(z.string()),
});
export type Proposal = z.infer<typeof proposalSchema>;

const droppedChangeSchema = z.object({
  reason: z.enum(['already_pending', 'already_rejected', 'joined_alternatives', 'no_effect']),
  message: z.string(),
  proposal_id: z.string().nullable(),
});
export type DroppedChange = z.infer<typeof droppedChangeSchema>;

export const arrivalSchema = proposalSchema.extend({
  queued: z.boolean().describe('False for a repeat or a no-op'),
  dropped: z.array(droppedChangeSchema),
});
export type Arrival = z.infer<typeof arrivalSchema>;

export const changeEditSchema = z.strictObject({
  decision: decisionSchema.optional(),
  content: z.string().optional(),
  items: z.array(z.string()).optional(),
  base: z.array(z.string()).optional().describe("The change's `base` when `items` was written"),
  kind: z.string().optional(),
  subject_peer_id: z.string().optional(),
  status: z.enum(['active', 'candidate']).optional().describe('How a new fact is stored'),
  replaces: z.string().nullable().optional().describe('A fact to supersede, or null to keep both'),
  ...validityEditShape,
  allow_empty: z.boolean().optional().describe('Needed to empty a card'),
  revision: z.int().optional().describe('Refuse the edit if the proposal has moved past this'),
});
export type ChangeEdit = z.infer<typeof changeEditSchema>;

/** What the person saw of a proposal. An approval is refused if there is now more to see. */
export const seenSchema = z.object({
  revision: z.int(),
  flag_keys: z.array(z.string()).optional().describe('Refuse if it has any other flag'),
  flag_count: z
    .int()
    .optional()
    .describe('Refuse if it has more flags. By default, as many as this server last showed.'),
});
export type Seen = z.infer<typeof seenSchema>;

export const approvalResultSchema = z.object({
  id: z.string(),
  history_id: z.string().nullable(),
  error: errorReplySchema.shape.error.nullable(),
});
export type ApprovalResult = z.infer<typeof approvalResultSchema>;
