import { z } from 'zod';
import { contextSchema } from './context.ts';
import { excerptSchema } from './proposals.ts';
import { pairSchema, timestampSchema } from './rows.ts';

export const injectionSchema = pairSchema.extend({
  id: z.string(),
  session_id: z.string(),
  subject_name: z.string(),
  observer_name: z.string(),
  query: z.string().describe("The start of the user's message"),
  text: z
    .string()
    .describe(
      'Exactly as it was sent. Empty if the turn got no memory, or the session had been told everything already.',
    ),
  lines: contextSchema.shape.lines,
  whole: z.boolean().describe('False if it left out what earlier turns of the session had been sent'),
  created_at: timestampSchema,
  reply: excerptSchema.nullable().describe("The agent's answer, once the turn was captured"),
});
export type Injection = z.infer<typeof injectionSchema>;

export const carriedSchema = z.object({
  lines: contextSchema.shape.lines.describe('Sent before earlier turns of the session, and not withdrawn by then'),
});
export type Carried = z.infer<typeof carriedSchema>;

export const injectionFilterSchema = z.object({
  peer: z.string().optional(),
  observer: z.string().optional(),
  session: z.string().optional(),
  reply: z
    .string()
    .optional()
    .describe("Words pasted from the agent's reply. The turn whose reply is most like them comes first."),
});
export type InjectionFilter = z.infer<typeof injectionFilterSchema>;
