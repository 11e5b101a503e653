import { z } from 'zod';
import { peerKindSchema } from '../../../shared/schemas/rows.ts';
import { daySearchSchema } from '../../ui/validity/day-filter.tsx';

/** The Peers screen's part of the address. A value that makes no sense is dropped. */
export const peersSearchSchema = z.object({
  q: z.string().optional(),
  kind: peerKindSchema.optional().catch(undefined),
  /** For the open peer's timeline. */
  as_of: daySearchSchema,
});
export type PeersSearch = z.infer<typeof peersSearchSchema>;
