import { type PatchType, packetSchemaName, patchSchemaName } from '../../../shared/patch-types.ts';
import type { Pair } from '../../../shared/rows.ts';
import { redactSecrets } from '../../review/secrets.ts';
import { asksAbout, type Outcome } from '../../store/asks.ts';
import type { Store } from '../../store/store.ts';

export type Packet = { schema: string } & Record<string, unknown>;

const MOST_LISTED = 50;

/** Wraps a packet's body with its schema and with its rules, which are advice to the model. */
export function packet(type: PatchType, body: object, rules: readonly string[]): Packet {
  const flags = Object.fromEntries(rules.map((rule) => [rule, true]));
  return { schema: packetSchemaName(type), ...body, rules: { patch_schema: patchSchemaName(type), ...flags } };
}

/** What is waiting and what was turned down, so that the agent does not ask for it again. */
export function earlierAsks(store: Store, scopes: readonly Partial<Pair>[]): Record<Outcome, object[]> {
  const list = (outcome: Outcome): object[] =>
    scopes
      .flatMap((scope) => asksAbout(store, scope, outcome, MOST_LISTED))
      .map(({ proposal_id, op, subject_peer_id, target, text, evidence, reason }) => ({
        proposal_id,
        op,
        subject_peer_id,
        target,
        text: redactSecrets(text),
        evidence_message_ids: evidence,
        ...(outcome === 'rejected' && { reason }),
      }));
  return { pending: list('pending'), rejected: list('rejected') };
}
