import { z } from 'zod';
import type { ChangeOf, NewFactChange } from '../../../shared/changes/changes.ts';
import { factStatusSchema, isLive, type Pair } from '../../../shared/schemas/rows.ts';
import { quoted } from '../../../shared/text/text.ts';
import { datingProblems } from '../../review/ops/dating.ts';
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
import { withReplacements } from './replacements.ts';

const newFactSchema = z.object({
  ...newFactShape('agent-consolidation'),
  status: factStatusSchema.default('active'),
  evidence_message_ids: messageIds.default([]),
});

function newFacts(reader: PatchReader, pair: Pair | undefined): NewFactChange[] {
  const entries = reader.list('new_facts', newFactSchema).flatMap(({ at, value: { replaces, ...fields } }) => {
    for (const id of fields.evidence_message_ids) {
      if (!reader.message(id)) reader.fail(`${at}.evidence_message_ids: there is no message ${id}`);
    }
    return pair ? [{ at, added: newFact({ ...pair, ...fields }), replaces }] : [];
  });
  return withReplacements(reader, entries);
}

/** One fact out and one in is a replacement, which a person judges as one diff. */
function impliedReplacement(
  reader: PatchReader,
  superseded: ChangeOf<'set_fact_status'>[],
  added: NewFactChange[],
): NewFactChange | undefined {
  const [[outgoing], [incoming]] = [superseded, added];
  const old = outgoing && reader.fact(outgoing.fact_id);
  if (superseded.length !== 1 || added.length !== 1 || incoming?.op !== 'add_fact' || !old || !isLive(old.status))
    return undefined;
  for (const why of datingProblems(reader.store, incoming, old)) reader.fail(`new_facts[0].${why}`);
  return replacing({ ...incoming, reason: incoming.reason ?? outgoing.reason }, old);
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
  const replaced = new Set(added.flatMap(({ op, fact_id }) => (op === 'replace_fact' ? fact_id : [])));
  for (const key of ['promote_fact_ids', 'retract_fact_ids']) {
    for (const { fact_id } of (statuses[key] ?? []).filter((change) => replaced.has(change.fact_id)))
      reader.fail(`${key}: the fact ${quoted(fact_id)} is also replaced by a new fact; name it in only one place`);
  }

  // Replacing a fact supersedes it, and says when.
  const superseded = (statuses.supersede_fact_ids ?? []).filter(({ fact_id }) => !replaced.has(fact_id));
  const implied = impliedReplacement(reader, superseded, added);
  const byKey = {
    card_replace: card,
    ...statuses,
    supersede_fact_ids: implied ? [] : superseded,
    new_facts: implied ? [implied] : added,
  };
  return { changes: reader.inOrder(byKey), observer: pair?.observer_peer_id };
}
