import { z } from 'zod';

/** The Identity screen's part of the address. `with` is the peer on the other side of the comparison. */
export const identitySearchSchema = z.object({
  status: z.literal('answered').optional().catch(undefined),
  with: z.string().optional(),
});
