import { z } from 'zod';
import { FINDING_KINDS } from '../../../shared/findings/kinds.ts';

/** The Health screen's part of the address. A value that makes no sense is dropped. */
export const healthSearchSchema = z.object({
  list: z.literal('all').optional().catch(undefined),
  kind: z.enum(FINDING_KINDS).optional().catch(undefined),
  peer: z.string().optional().catch(undefined),
});
export type HealthSearch = z.infer<typeof healthSearchSchema>;
