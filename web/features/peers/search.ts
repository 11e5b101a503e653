import { z } from 'zod';
import { peerKindSchema } from '../../../shared/schemas/rows.ts';

/** The Peers screen's part of the address. A value that makes no sense is dropped. */
export const peersSearchSchema = z.object({
  q: z.string().optional(),
  kind: peerKindSchema.optional().catch(undefined),
});
export type PeersSearch = z.infer<typeof peersSearchSchema>;
