import { z } from 'zod';

export const patchTypeSchema = z.enum([
  'consolidation',
  'reflection',
  'candidate-review',
  'card-review',
  'peer-review',
  'honcho-migration-review',
]);
export type PatchType = z.infer<typeof patchTypeSchema>;
export const PATCH_TYPES = patchTypeSchema.options;

export function patchSchemaName(type: PatchType): string {
  return `hermes-local-memory.${type}-patch.v1`;
}

export function packetSchemaName(type: PatchType): string {
  return `hermes-local-memory.${type}-packet.v1`;
}

const count = z.coerce.number<number>().int().optional();

/** The packet commands' flags, in snake_case. Each packet type reads the ones that it has. */
export const packetQuerySchema = z.object({
  peer: z.string().optional(),
  observer: z.string().optional(),
  session: z.string().optional(),
  source: z.string().optional(),
  limit: count,
  max_active: count,
  max_candidates: count,
  max_messages: count,
  since_message_id: count,
});
export type PacketQuery = z.infer<typeof packetQuerySchema>;
