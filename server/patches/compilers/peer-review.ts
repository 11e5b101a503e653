import { z } from 'zod';
import type { Change, ChangeOf } from '../../../shared/changes/changes.ts';
import type { Peer } from '../../../shared/schemas/rows.ts';
import { quoted } from '../../../shared/text/text.ts';
import { wasAsked } from '../../review/identity/questions.ts';
import { standingOf } from '../../review/identity/standing.ts';
import { confidence, factText, labelText } from '../../review/validation.ts';
import type { NewQuestion } from '../../store/ledger/questions.ts';
import { distinctFrom, getAlias, getPeer } from '../../store/tables/peers.ts';
import { type PatchReader, peerName } from '../reader.ts';
import { type Compiled, optionalText } from './parts.ts';

const source = labelText.nullish().transform((text) => text ?? 'agent-peer-review');

const aliasMoveSchema = z.object({
  alias: peerName,
  to_peer_id: peerName,
  source: source.prefault(null),
  confidence: confidence.default(1),
  verified: z.boolean().default(false),
  reason: optionalText.optional(),
});

const mergeSchema = z.object({
  from_peer_id: peerName,
  to_peer_id: peerName,
  keep_source_alias: z.boolean().default(true),
  source: source.prefault(null),
  verified: z.boolean().optional(),
  reason: optionalText.optional(),
});

const promptSchema = z.object({
  peer_id: peerName,
  question: factText,
  suggested_aliases: z.array(labelText).default([]),
  reason: optionalText.optional(),
});

/** An agent may reassign only identities that nobody has vouched for. */
function requireUnverified(reader: PatchReader, at: string, peer: Peer | undefined): void {
  if (!peer || standingOf(reader.store, peer).unverified) return;
  reader.fail(
    `${at}: ${quoted(peer.id)} is verified, so it is not among the packet's unverified_peers; a person can change it in the dashboard`,
  );
}

function requireNotRuledOut(reader: PatchReader, at: string, peerId: string, otherId: string): void {
  if (!distinctFrom(reader.store, peerId).includes(otherId)) return;
  reader.fail(
    `${at}: the person has said that ${quoted(peerId)} and ${quoted(otherId)} are different people; leave them apart`,
  );
}

function aliasMoves(reader: PatchReader): Change[] {
  const seen = new Set<string>();
  return reader.list('alias_moves', aliasMoveSchema).flatMap(({ at, value }) => {
    const target = reader.peer(`${at}.to_peer_id`, value.to_peer_id);
    const holder = getAlias(reader.store, value.alias)?.peer_id;
    if (seen.has(value.alias)) reader.fail(`${at}.alias: ${quoted(value.alias)} is moved twice; name each alias once`);
    seen.add(value.alias);
    if (holder === undefined)
      return reader.fail(`${at}.alias: there is no alias ${quoted(value.alias)}; use one from the packet`) ?? [];
    if (holder !== target?.id) requireUnverified(reader, `${at}.alias`, getPeer(reader.store, holder));
    if (target) requireNotRuledOut(reader, at, holder, target.id);
    return target ? [{ op: 'move_alias' as const, ...value, from_peer_id: holder, to_peer_id: target.id }] : [];
  });
}

function merges(reader: PatchReader): Change[] {
  const targets = new Map<string, string>();
  const entries = reader
    .list('peer_merges', mergeSchema)
    .flatMap(({ at, value: { verified: _verified, ...value } }) => {
      const from = reader.peer(`${at}.from_peer_id`, value.from_peer_id);
      const to = reader.peer(`${at}.to_peer_id`, value.to_peer_id);
      if (!from || !to) return [];
      const change: ChangeOf<'merge_peers'> = { op: 'merge_peers', ...value, to_peer_id: to.id };
      // The name is already an alias of the target: this merge has been made, and asking again does nothing.
      if (from.id === to.id && value.from_peer_id !== to.id) return [{ at, change }];
      if (from.id === to.id) return reader.fail(`${at}: ${quoted(from.id)} cannot be merged into itself`) ?? [];
      if (targets.has(from.id))
        return reader.fail(`${at}: ${quoted(from.id)} is merged twice; name each peer once`) ?? [];
      requireUnverified(reader, `${at}.from_peer_id`, from);
      requireNotRuledOut(reader, at, from.id, to.id);
      targets.set(from.id, to.id);
      return [{ at, change: { ...change, from_peer_id: from.id } }];
    });

  // In a chain of merges, each goes straight to the peer that is left at the end.
  return entries.flatMap(({ at, change }) => {
    const path = [change.from_peer_id, change.to_peer_id];
    for (let next = targets.get(change.to_peer_id); next !== undefined; next = targets.get(next)) {
      if (path.includes(next))
        return reader.fail(`${at}: the merges form a cycle (${[...path, next].join(' → ')}); keep one peer`) ?? [];
      path.push(next);
    }
    return [{ ...change, to_peer_id: path.at(-1) ?? change.to_peer_id }];
  });
}

function questions(reader: PatchReader): NewQuestion[] {
  return reader
    .list('human_prompts', promptSchema)
    .flatMap(({ at, value: { peer_id, question, suggested_aliases } }) => {
      const peer = reader.peer(`${at}.peer_id`, peer_id);
      // A question that has been asked, and perhaps answered, is a repeat and not an error.
      if (wasAsked(reader.store, peer_id, question)) return [{ peer_id, question, suggested_aliases }];
      requireUnverified(reader, `${at}.peer_id`, peer);
      return peer ? [{ peer_id: peer.id, question, suggested_aliases }] : [];
    });
}

export function compilePeerReview(reader: PatchReader): Compiled {
  return {
    changes: reader.inOrder({ alias_moves: aliasMoves(reader), peer_merges: merges(reader) }),
    questions: questions(reader),
  };
}
