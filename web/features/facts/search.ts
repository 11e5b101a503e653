import { z } from 'zod';

export const factsSearchSchema = z.object({
  peer: z.string().optional(),
  observer: z.string().optional(),
  q: z.string().optional(),
});
