import { z } from 'zod';
import { PATCH_TYPES } from '../patch-types.ts';

export const patchTypeSchema = z.enum(PATCH_TYPES);

/** The cursor for the facts that an agent has not yet reread in its present round of a pair's memory. */
export const RESUME = 'resume';

const count = z.coerce.number<number>().int().optional();

/** The packet commands' flags, in snake_case. Each packet type reads the ones that it has. */
export const packetQuerySchema = z.object({
  peer: z.string().optional(),
  observer: z.string().optional(),
  session: z.string().optional(),
  source: z.string().optional(),
  cursor: z
    .string()
    .optional()
    .describe(`The \`next\` of a packet about a pair, or "${RESUME}" for a consolidation packet`),
  limit: count,
  max_active: count,
  max_candidates: count,
  max_messages: count,
  max_chars: count,
  since_message_id: count,
});
export type PacketQuery = z.infer<typeof packetQuerySchema>;
