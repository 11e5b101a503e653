import { z } from 'zod';
import type { ChangeOf } from '../../../shared/changes/changes.ts';
import { factStatusSchema, isLive, type Pair } from '../../../shared/schemas/rows.ts';
import { replacing } from '../../review/ops/new-facts.ts';
import type { PatchReader } from '../reader.ts';
import {
  type Compiled,
  cardItems,
  messageIds,
  newFact,
  newFactShape,
  replaceCardWith,
  statusChanges,
} from './parts.ts';

const newFactSchema = z.object({
  ...newFactShape('agent-consolidation'),
  status: factStatusSchema.default('active'),
  evidence_message_ids: messageIds.default([]),
});

function newFacts(reader: PatchReader, pair: Pair | undefined): ChangeOf<'add_fact'>[] {
  return reader.list('new_facts', newFactSchema).flatMap(({ at, value }) => {
    for (const id of value.evidence_message_ids) {
      if (!reader.message(id)) reader.fail(`${at}.evidence_message_ids: there is no message ${id}`);
    }
    return pair ? [newFact({ ...pair, ...value })] : [];
  });
}

export function compileConsolidation(reader: PatchReader): Compiled {
  const pair = reader.pair();
  const card = replaceCardWith(reader, pair, reader.field('card_replace', cardItems.optional()));
  const statuses = statusChanges(reader, pair, (fact, status) =>
    status === 'active' && !isLive(fact.status)
      ? `is ${fact.status} and cannot be promoted; add it as a new fact, with new evidence`
      : null,
  );
  const added = newFacts(reader, pair);
  const byKey = { card_replace: card, ...statuses, new_facts: added };

  // One fact out and one in is a replacement, which a person judges as one diff.
  const superseded = statuses.supersede_fact_ids ?? [];
  const [[outgoing], [incoming]] = [superseded, added];
  const old = outgoing && reader.fact(outgoing.fact_id);
  const isReplacement = superseded.length === 1 && added.length === 1 && incoming && old && isLive(old.status);
  const replacement = isReplacement && {
    supersede_fact_ids: [],
    new_facts: [replacing({ ...incoming, reason: incoming.reason ?? outgoing.reason }, old)],
  };
  return { changes: reader.inOrder({ ...byKey, ...replacement }), observer: pair?.observer_peer_id };
}
