import { z } from 'zod';

/** Exactly one of these. */
export const forgetTargetSchema = z.object({
  peer: z.string().optional(),
  session: z.string().optional(),
  message: z.coerce.number<number>().int().optional(),
  fact: z.string().optional(),
});
export type ForgetTarget = z.infer<typeof forgetTargetSchema>;

export const forgetItemSchema = z.object({
  key: z.string().describe('Names it in `keep` and `also`'),
  kind: z.enum([
    'peer',
    'alias',
    'session',
    'message',
    'fact',
    'card',
    'summary',
    'details',
    'proposal',
    'history',
    'question',
    'golden_case',
    'injection',
    'shadow_log',
    'passage',
    'sharing',
    'bookkeeping',
    'index',
  ]),
  reason: z
    .enum(['target', 'mention', 'derived', 'source', 'copy'])
    .describe('It is what was named; mentions it; rests on it; is where it came from; or holds a copy of what goes'),
  count: z.number().describe('How many rows it stands for'),
  text: z.string(),
  where: z.string().describe('Whose it is, or where it stands'),
  optional: z.boolean(),
  ticked: z.boolean().describe('Whether it goes, unless `keep` or `also` names it or an item that it holds a copy of'),
});
export type ForgetItem = z.infer<typeof forgetItemSchema>;

export const forgetPreviewSchema = z.object({
  title: z.string().describe('What is to be forgotten, in words'),
  items: z.array(forgetItemSchema),
  warnings: z.array(z.string()),
  backups: z.array(z.string()).describe("Memdesk's own copies of the store, which forgetting leaves as they are"),
  seen: z.string().describe('Pass it on, so that nothing is erased if what this preview lists has changed'),
});
export type ForgetPreview = z.infer<typeof forgetPreviewSchema>;

export const forgetRequestSchema = forgetTargetSchema.extend({
  keep: z.array(z.string()).default([]).describe('Optional items to leave'),
  also: z.array(z.string()).default([]).describe('Unticked items to erase too'),
  seen: z.string().optional(),
  delete_backups: z.boolean().default(false),
});
export type ForgetRequest = z.output<typeof forgetRequestSchema>;

export const forgetReceiptSchema = z.object({
  history_id: z.string(),
  erased: z.partialRecord(forgetItemSchema.shape.kind, z.number()),
  kept: z.number().describe('Optional items that were left'),
  complete: z.boolean().describe('False if old bytes may remain in the file until `memdesk doctor --fix`'),
  warnings: z.array(z.string()),
  backups: z.array(z.string()).describe("Memdesk's own copies that still hold it"),
  deleted_backups: z.array(z.string()),
  untouched: z.array(z.string()).describe('Other places that may still hold it'),
});
export type ForgetReceipt = z.infer<typeof forgetReceiptSchema>;
