import { z } from 'zod';

export const contextSearchSchema = z.object({
  peer: z.string().optional(),
  observer: z.string().optional(),
  session: z.string().optional(),
  query: z.string().optional(),
  about: z.string().optional(),
});
