import { z } from 'zod';
import { factStatusSchema } from '../../../shared/schemas/rows.ts';

/** The Facts screen's part of the address. A value that makes no sense is dropped. */
export const factsSearchSchema = z.object({
  q: z.string().optional(),
  peer: z.string().optional(),
  observer: z.string().optional(),
  status: factStatusSchema.optional().catch(undefined),
  kind: z.string().optional(),
  source: z.string().optional(),
});
export type FactsSearch = z.infer<typeof factsSearchSchema>;
