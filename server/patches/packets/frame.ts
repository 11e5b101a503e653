import { type PatchType, packetSchemaName, patchSchemaName } from '../../../shared/patch-types.ts';

export type Packet = { schema: string } & Record<string, unknown>;

/** Wraps a packet's body with its schema and with its rules, which are advice to the model. */
export function packet(type: PatchType, body: object, rules: readonly string[]): Packet {
  const flags = Object.fromEntries(rules.map((rule) => [rule, true]));
  return { schema: packetSchemaName(type), ...body, rules: { patch_schema: patchSchemaName(type), ...flags } };
}
