import { z } from 'zod';

export const SECOND_LOOK_PACKET = 'memdesk.second-look-packet.v1';
export const SECOND_LOOK_PATCH = 'memdesk.second-look-patch.v1';
export const DEFAULT_ITEMS = 100;

export const verdictSchema = z.enum(['ok', 'unsupported', 'repeats', 'outdates']);
export type Verdict = z.infer<typeof verdictSchema>;

const turnSchema = z.object({
  speaker: z.string(),
  role: z.enum(['subject', 'assistant', 'other']),
  cited: z.literal(true).optional(),
  said_on: z.string().optional().describe('Of a cited message, with its weekday'),
  content: z.string(),
});
export type ShownTurn = z.infer<typeof turnSchema>;

const itemSchema = z.object({
  id: z.string().describe('Good for this wording of the fact, until something is forgotten'),
  content: z.string(),
  subject: z.string(),
  date: z.string().describe('The day on which it was said, in UTC'),
  turns: z.array(turnSchema),
  related: z.array(z.object({ id: z.string(), content: z.string() })),
});
export type SecondLookItem = z.infer<typeof itemSchema>;

export const secondLookPacketSchema = z.object({
  schema: z.literal(SECOND_LOOK_PACKET),
  instructions: z.string(),
  items: z.array(itemSchema),
  remaining: z.number().describe('How many more facts are due'),
  rules: z.object({ patch_schema: z.literal(SECOND_LOOK_PATCH) }),
});
export type SecondLookPacket = z.infer<typeof secondLookPacketSchema>;

export const secondLookResultSchema = z.object({
  mode: z.enum(['dry-run', 'apply']),
  schema: z.literal(SECOND_LOOK_PATCH),
  validation: z.object({ valid: z.boolean(), errors: z.array(z.string()), warnings: z.array(z.string()) }),
  kept: z.array(z.object({ id: z.string(), verdict: verdictSchema })),
  dropped: z.array(z.object({ index: z.number(), id: z.string().nullable(), message: z.string() })),
});
export type SecondLookResult = z.infer<typeof secondLookResultSchema>;
