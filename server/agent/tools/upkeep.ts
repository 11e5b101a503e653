import { z } from 'zod';
import type { PatchType } from '../../../shared/patch-types.ts';
import { type PacketQuery, RESUME } from '../../../shared/schemas/packets.ts';
import type { Pair } from '../../../shared/schemas/rows.ts';
import { consolidate as consolidatePair, maintain } from '../../patches/maintenance-results.ts';
import { buildPacket } from '../../patches/packets/build.ts';
import { AGENT_PACKET_CHARS } from '../../patches/packets/fit.ts';
import { reflectionPlan } from '../../patches/packets/reflection-plan.ts';
import { wasHeardBy } from '../../store/tables/sessions.ts';
import { actorOf, most, outcomeOf, pairFor, peer, type Tool, tool } from './tool.ts';

const max_chars = most('characters of JSON', AGENT_PACKET_CHARS);

const maintenanceInput = {
  promote_candidates: z.boolean().default(false).describe('Also promote confident candidates'),
  apply: z.boolean().default(false).describe('False is a dry run'),
  limit: most('candidates of a pair to change', 500),
};

export const consolidate = tool({
  name: 'memory_consolidate',
  description:
    "Retire a peer's ended facts and duplicate candidates, and optionally promote confident ones. No model is involved.",
  input: z.object({ peer, ...maintenanceInput }),
  writes: ({ apply }) => apply,
  run(store, caller, input) {
    const plan = consolidatePair(
      store,
      pairFor(store, caller, input.peer),
      input,
      input.apply ? 'policy' : 'dry-run',
      actorOf(caller),
    );
    return { plan, ...outcomeOf(plan) };
  },
});

export const maintenance = tool({
  name: 'memory_maintenance',
  description: 'Consolidate your memory of every peer, and get the counts.',
  input: z.object(maintenanceInput),
  writes: ({ apply }) => apply,
  run(store, caller, input) {
    const isOwn = ({ observer_peer_id }: Pair): boolean => observer_peer_id === caller.agentId;
    const { pairs, ...plan } = maintain(store, input, input.apply ? 'policy' : 'dry-run', actorOf(caller), isOwn);
    const pairs_with_changes = pairs
      .filter(
        ({ counts }) =>
          counts.candidate_promotions + counts.candidate_supersedes + counts.ended_facts + counts.card_additions > 0,
      )
      .map(({ subject_peer_id, observer_peer_id, counts, writes }) => ({
        subject_peer_id,
        observer_peer_id,
        counts,
        writes,
      }));
    const peers_with_facts = pairs
      .filter(({ counts }) => counts.active_facts + counts.candidate_facts > 0)
      .map(({ subject_peer_id }) => subject_peer_id);
    return {
      plan: { ...plan, pairs_with_changes, peers_with_facts },
      ...outcomeOf({ ...plan, proposal_id: plan.proposal_ids[0] }),
    };
  },
});

export const reflectionPackets = tool({
  name: 'memory_build_reflection_packets',
  description:
    'Get a packet of unread messages for each conversation that is due for reflection. Answer each with memory_apply_reflection_patch.',
  input: z.object({
    min_messages: z.int().default(20).describe('Unread messages that make a session due before it has gone quiet'),
    max_messages: most('messages in a packet', 100),
    max_packets: most('packets; counts.sessions_left says how many more are due', 10),
    max_chars,
  }),
  run: (store, { agentId }, policy) => ({
    plan: reflectionPlan(store, agentId, policy, (sessionId) => wasHeardBy(store, sessionId, agentId)),
  }),
});

function packetTool(type: PatchType, holding: string, shape: z.ZodRawShape): Tool {
  const name = type.replaceAll('-', '_');
  return tool({
    name: `memory_build_${name}_packet`,
    description: `Get ${holding}, with what is already waiting or was rejected. Answer with memory_apply_${name}_patch.`,
    input: z.object({ ...shape, max_chars }),
    writes: ({ cursor }: PacketQuery) => cursor === RESUME,
    run(store, caller, input: PacketQuery) {
      const subject = type === 'peer-review' ? undefined : pairFor(store, caller, input.peer).subject_peer_id;
      return { packet: buildPacket(store, type, { ...input, peer: subject, observer: caller.agentId }) };
    },
  });
}

const source = z.string().describe('Only candidates from this source');
const cursor = z.string().optional().describe("The previous packet's next, for the rest");
const sizes = (active: number, candidates: number): z.ZodRawShape => ({
  cursor,
  max_active: most('active facts', active),
  max_candidates: most('candidates', candidates),
});

export const peerReviewPacket = packetTool('peer-review', "the unverified identities and the owner's answers", {
  limit: most('peers in each list', 100),
});
export const candidateReviewPacket = packetTool('candidate-review', "a peer's candidate facts", {
  peer,
  source: source.optional(),
  cursor,
  limit: most('candidates', 100),
});
export const cardReviewPacket = packetTool('card-review', "a peer's card and the facts behind it", {
  peer,
  ...sizes(50, 50),
});
export const consolidationPacket = packetTool('consolidation', "a peer's card and facts, to correct or merge them", {
  peer,
  ...sizes(100, 100),
  cursor: cursor.describe(
    `The previous packet's next, or "${RESUME}" for the facts that you have not reread lately, those with findings first`,
  ),
});
export const honchoMigrationPacket = packetTool(
  'honcho-migration-review',
  "a peer's candidates from Honcho and their card",
  {
    peer,
    source: source.default('honcho-api-conclusion'),
    ...sizes(50, 100),
  },
);
