import { type PatchType, packetSchemaName, patchSchemaName } from '../../../shared/patch-types.ts';

export type Packet = { schema: string } & Record<string, unknown>;

/** For the packets whose patches may add facts. */
export const RULES_OF_TIME = [
  'put_the_id_of_an_outdated_fact_in_replaces',
  'give_valid_from_and_valid_until_as_yyyy_mm_dd_when_known',
  'a_plan_has_its_date_in_the_text_and_only_valid_until',
];

/** Wraps a packet's body with its schema and with its rules, which are advice to the model. */
export function packet(type: PatchType, body: object, rules: readonly string[]): Packet {
  const flags = Object.fromEntries(rules.map((rule) => [rule, true]));
  return { schema: packetSchemaName(type), ...body, rules: { patch_schema: patchSchemaName(type), ...flags } };
}
