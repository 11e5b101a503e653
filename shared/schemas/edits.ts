import { z } from 'zod';
import { seenComparisonSchema } from './questions.ts';
import { factStatusSchema } from './rows.ts';
import { dateSchema, validityEditShape, validitySchema } from './validity.ts';

// A person's edits in place. A `base` is what they were looking at: if it has moved, the edit is a conflict.

const reason = z.string().max(4000).optional();
const exact = z.boolean().optional().describe('The peer is named by its id: refuse if it has been merged into another');
const with_card = z.boolean().optional().describe('Also remove a card line that says an outgoing fact word for word');
const pair = { peer: z.string(), observer: z.string(), exact };

export const newFactEditSchema = z.strictObject({
  ...pair,
  content: z.string(),
  kind: z.string().default('note'),
  ...validityEditShape,
  replaces: z.string().nullish().describe('The id of an active fact of the pair, which ends where this one starts'),
  with_card,
  reason,
});
export const factEditSchema = z.strictObject({
  content: z.string().optional(),
  kind: z.string().optional(),
  ...validityEditShape,
  base: z.string().optional().describe('The content that was edited'),
  base_validity: validitySchema.optional().describe("The fact's `stated` when its dates were edited"),
  base_kind: z.string().optional().describe('The kind that was edited'),
  reason,
});
export const statusEditSchema = z.strictObject({
  ids: z.array(z.string()).min(1).max(10_000),
  status: factStatusSchema,
  base: z
    .record(z.string(), z.strictObject({ content: z.string().optional(), status: factStatusSchema.optional() }))
    .optional()
    .describe('What was shown of each fact, by id'),
  with_card,
  reason,
});
export const endEditSchema = statusEditSchema.omit({ status: true }).extend({
  valid_until: dateSchema.optional().describe('By default, now'),
});
export const cardEditSchema = z.strictObject({
  ...pair,
  items: z.array(z.string()),
  base: z.array(z.string()).optional(),
  allow_empty: z.boolean().optional(),
  reason,
});
export const aliasEditSchema = z.strictObject({
  alias: z.string(),
  peer: z.string(),
  verified: z.boolean().default(true),
  base: z.string().nullable().optional().describe('The peer who held the alias, or null to add it only if it is new'),
  exact,
  reason,
});
export const aliasRemovalSchema = z.strictObject({
  alias: z.string(),
  peer: z.string().describe('The peer who holds it'),
  reason,
});
export const peerEditSchema = z.strictObject({
  display_name: z.string().optional(),
  owner: z.boolean().optional(),
  base: z.string().optional().describe('The name that was edited'),
  exact,
  reason,
});
export const mergeEditSchema = z.strictObject({ into: z.string(), seen: seenComparisonSchema.optional(), reason });

export const editReplySchema = z.object({
  history_id: z.string().nullable().describe('Null if the store already said this'),
});
