import { z } from 'zod';

/** The Context screen's part of the address. `fact` is the line whose source is shown. */
export const contextSearchSchema = z.object({
  peer: z.string().optional(),
  observer: z.string().optional(),
  session: z.string().optional(),
  query: z.string().optional(),
  about: z.string().optional(),
  fact: z.string().optional(),
});
export type ContextSearch = z.infer<typeof contextSearchSchema>;
