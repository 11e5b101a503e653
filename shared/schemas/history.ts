import { z } from 'zod';
import { changeSchema } from '../changes/changes.ts';
import { decisionSchema } from './proposals.ts';
import { namesSchema, timestampSchema } from './rows.ts';

export const historyKindSchema = z.enum(['approval', 'policy', 'edit', 'import', 'undo', 'forget', 'rejection']);
export type HistoryKind = z.infer<typeof historyKindSchema>;

export const historySummarySchema = z.object({
  id: z.string(),
  kind: historyKindSchema.describe(
    'Approved by a person, applied by policy, a direct edit, an import, an undo, an act of forgetting, or a rejected proposal',
  ),
  title: z.string(),
  actor: z.string().describe('Who made it happen: "reviewer", "operator" or a peer id'),
  actor_name: z.string(),
  author: z.string().nullable().describe('Who proposed it'),
  author_name: z.string().nullable(),
  via: z.string(),
  reason: z.string().nullable(),
  proposal_id: z.string().nullable(),
  undoes: z.string().nullable(),
  undone_by: z.string().nullable(),
  incomplete: z
    .boolean()
    .describe('An import, or its undo, that is running or was cut off. Running it again completes it.'),
  erased: z.boolean().describe('Some of what it wrote has been forgotten, so it cannot be undone'),
  notes: z.array(z.string()).describe('What an undo left in place and why, and what else followed from the entry'),
  created_at: timestampSchema,
});
export type HistorySummary = z.infer<typeof historySummarySchema>;

export const listedEntrySchema = historySummarySchema.extend({
  excerpt: z.string().nullable().describe('The start of the first fact or card line that it wrote or removed'),
});
export type ListedEntry = z.infer<typeof listedEntrySchema>;

/** One thing that an entry wrote, as lines of text before and after. */
export const diffItemSchema = z.object({
  label: z.string(),
  before: z.array(z.string()),
  after: z.array(z.string()),
  fact_id: z.string().optional(),
  peer_id: z.string().optional(),
  session_id: z.string().optional(),
});
export type DiffItem = z.infer<typeof diffItemSchema>;

export const decidedChangeSchema = z.object({
  change: changeSchema,
  proposed: changeSchema.nullable().describe('As its author wrote it, if a person edited it'),
  decision: decisionSchema,
  noop: z.boolean().optional().describe('It was accepted, and had nothing to write'),
});
export type DecidedChange = z.infer<typeof decidedChangeSchema>;

export const historyEntrySchema = historySummarySchema.extend({
  changes: z.array(decidedChangeSchema),
  diff: z.array(diffItemSchema),
  diff_omitted: z.number().describe('Rows past the end of `diff`'),
  names: namesSchema,
});
export type HistoryEntry = z.infer<typeof historyEntrySchema>;

export const historyFilterSchema = z.object({
  kind: historyKindSchema.optional(),
  actor: z.string().optional().describe('The actor or the author'),
  peer: z.string().optional().describe('A peer that the entry concerns'),
  q: z.string().optional().describe('Text in the title, reason or changes'),
  rejections: z
    .stringbool()
    .optional()
    .describe('Whether to list rejected proposals, which cannot be undone. By default only `q` and `kind` find them.'),
  since: z.string().optional().describe('A UTC date or time, included'),
  until: z.string().optional().describe('A UTC date or time, not included'),
});
export type HistoryFilter = z.infer<typeof historyFilterSchema>;

export const activitySchema = z.object({
  days: z.array(z.object({ day: z.string(), entries: z.number() })).describe('Oldest first, empty days included'),
  actors: z.array(z.object({ id: z.string(), name: z.string() })),
});
export type Activity = z.infer<typeof activitySchema>;

export const undoRequestSchema = z.object({
  reason: z.string().max(4000).optional(),
  skip_conflicts: z.boolean().optional().describe('Undo the rest, and leave whatever later work has changed'),
  by_line: z.boolean().optional().describe("Of a card that later work has changed, take back only the entry's lines"),
  seen: z
    .string()
    .optional()
    .describe('From the refusal that the person saw. If the conflicts differ now, it is refused.'),
});
export type UndoRequest = z.infer<typeof undoRequestSchema>;
