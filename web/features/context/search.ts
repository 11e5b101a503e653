import { z } from 'zod';
import { daySearchSchema } from '../../ui/validity/day-filter.tsx';

/** The Context screen's part of the address. `fact` is the line whose source is shown. */
export const contextSearchSchema = z.object({
  peer: z.string().optional(),
  observer: z.string().optional(),
  session: z.string().optional(),
  query: z.string().optional(),
  /** Left out for the owner's own chat, or in a session's next turn for the kind that the session is. */
  chat: z.enum(['owner', 'private', 'group']).optional().catch(undefined),
  repo: z.string().optional(),
  as_of: daySearchSchema,
  about: z.string().optional(),
  fact: z.string().optional(),
});
export type ContextSearch = z.infer<typeof contextSearchSchema>;

/** The same for past turns. `reply` is text pasted from an agent's answer. */
export const turnsSearchSchema = contextSearchSchema
  .pick({ peer: true, fact: true })
  .extend({ reply: z.string().optional(), turn: z.string().optional() });
export type TurnsSearch = z.infer<typeof turnsSearchSchema>;
