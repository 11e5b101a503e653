import { z } from 'zod';
import { historyKindSchema } from '../../../shared/schemas/history.ts';

/** The History screen's part of the address. A value that makes no sense is dropped. */
export const historySearchSchema = z.object({
  q: z.string().optional(),
  kind: historyKindSchema.optional().catch(undefined),
  actor: z.string().optional(),
  peer: z.string().optional(),
  day: z.iso.date().optional().catch(undefined),
});
export type HistorySearch = z.infer<typeof historySearchSchema>;
