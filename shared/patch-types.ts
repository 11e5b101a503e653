export const PATCH_TYPES = [
  'consolidation',
  'reflection',
  'candidate-review',
  'card-review',
  'peer-review',
  'honcho-migration-review',
] as const;
export type PatchType = (typeof PATCH_TYPES)[number];

export function patchSchemaName(type: PatchType): string {
  return `hermes-local-memory.${type}-patch.v1`;
}

export function packetSchemaName(type: PatchType): string {
  return `hermes-local-memory.${type}-packet.v1`;
}
