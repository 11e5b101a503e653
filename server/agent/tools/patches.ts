import { z } from 'zod';
import { LIMITS } from '../../../shared/limits.ts';
import type { PatchType } from '../../../shared/patch-types.ts';
import { isObject, tooLarge } from '../../../shared/text/read-json.ts';
import { compilePatchAs, type PatchDraft } from '../../patches/compile.ts';
import { runPatch } from '../../patches/patch-results.ts';
import { invalid } from '../../review/validation.ts';
import type { Store } from '../../store/store.ts';
import { resolvePeer } from '../../store/tables/peers.ts';
import type { Caller } from '../caller.ts';
import { isHookedSession } from '../hooked/reflection.ts';
import { asFactsOfSession, modeOfSessionFacts } from './session-facts.ts';
import { actorOf, outcomeOf, type Tool, tool } from './tool.ts';

type Json = Record<string, unknown>;

const PAIR = 'subject_peer_id, observer_peer_id';
const DECISIONS = 'promote_fact_ids, supersede_fact_ids, retract_fact_ids';

const IN_TIME = 'replaces (the id of the fact that it outdates), valid_from, valid_until (YYYY-MM-DD)';

const PATCH_KEYS: Record<PatchType, string> = {
  consolidation: `${PAIR}; any of card_replace (every line), ${DECISIONS}, new_facts [{content, kind, evidence_message_ids, and any of ${IN_TIME}}]`,
  reflection: `session_id, observer_peer_id, new_candidate_facts [{subject_peer_id, content, kind, confidence, evidence_message_ids, quote, and any of ${IN_TIME}}], session_summary {content, covered_from_message_id, covered_to_message_id}`,
  'candidate-review': `${PAIR}; any of ${DECISIONS}, card_additions`,
  'card-review': `${PAIR}, card_replace (every line)`,
  'peer-review':
    'alias_moves [{alias, to_peer_id}], peer_merges [{from_peer_id, to_peer_id}], human_prompts [{peer_id, question, suggested_aliases}]',
  'honcho-migration-review': `${PAIR}, candidate_patch (a candidate review patch), card_patch (a card review patch)`,
};

/** The packet says only what its reader saw: which card, and which messages. Everything else is checked against the store. */
function withBase(patch: Json, packet: Json): Json {
  const card = isObject(packet.card_review_packet) ? packet.card_review_packet.current_card : packet.current_card;
  const ids = Array.isArray(packet.message_window)
    ? packet.message_window.map((message) => (isObject(message) ? message.id : undefined))
    : [];
  const reviewed_window = ids.length > 0 ? { from: ids[0], to: ids.at(-1) } : packet.reviewed_window;
  return {
    ...(Array.isArray(card) && { base_card: card }),
    ...(isObject(reviewed_window) && { reviewed_window }),
    ...patch,
  };
}

/** In a patch, as in any argument, `user` and `ai` are this conversation's own two. */
function withOwnRoles(patch: Json, { user, agentId }: Caller): Json {
  const roles = new Map<unknown, string>([
    ['user', user.id],
    ['ai', agentId],
  ]);
  return JSON.parse(JSON.stringify(patch), (key, value: unknown) =>
    key.endsWith('peer_id') ? (roles.get(value) ?? value) : value,
  ) as Json;
}

/** Checked before the patch is compiled, whose errors would say things about another agent's memory. */
function requireOwn(store: Store, { agentId }: Caller, patch: Json, packet: Json): void {
  const idOf = (name: unknown): unknown => (typeof name === 'string' ? (resolvePeer(store, name)?.id ?? name) : name);
  const differs = (given: unknown, expected: unknown): boolean =>
    given !== undefined && expected !== undefined && given !== expected;
  const { session_id } = patch;
  const errors = [
    differs(idOf(patch.observer_peer_id), agentId) &&
      `observer_peer_id must be ${agentId}: an agent changes only its own memory`,
    differs(idOf(patch.subject_peer_id), idOf(packet.subject_peer_id)) && "subject_peer_id must match the packet's",
    differs(session_id, isObject(packet.session) ? packet.session.id : undefined) &&
      "session_id must match the packet's",
  ].filter((error) => typeof error === 'string');
  if (errors.length > 0) throw invalid('The patch is not valid', errors);
}

/** Read before the patch is validated, so anything may stand in a list's place. */
function newFactsIn({ new_facts, new_candidate_facts }: Json): string[] {
  return [new_facts, new_candidate_facts]
    .flat()
    .flatMap((fact) => (isObject(fact) && typeof fact.content === 'string' ? fact.content : []));
}

export function patchTool(type: PatchType): Tool {
  return tool({
    name: `memory_apply_${type.replaceAll('-', '_')}_patch`,
    description: `Answer a ${type} packet. Fix any validation.errors, and read status: it may wait for review.`,
    input: z.object({
      packet: z.looseObject({}).describe('Its ids, and its current_card or reviewed_window, are enough'),
      patch: z.looseObject({}).describe(`Keys: ${PATCH_KEYS[type]}; and reason, one sentence for the owner`),
      apply: z.boolean().default(false).describe('False is a dry run'),
    }),
    writes: ({ apply }) => apply,
    statements: ({ patch }) => newFactsIn(patch),
    run(store, caller, { packet, patch, apply }) {
      if (Buffer.byteLength(JSON.stringify(patch)) > LIMITS.bodyBytes) throw tooLarge();
      const sessionId = type === 'reflection' && typeof patch.session_id === 'string' ? patch.session_id : '';
      const isHooked = isHookedSession(store, sessionId);
      const compile = (): PatchDraft => {
        const own = withOwnRoles(patch, caller);
        requireOwn(store, caller, own, packet);
        const draft = compilePatchAs(store, withBase(own, packet), type, caller.agentId);
        return isHooked ? asFactsOfSession(store, draft, sessionId) : draft;
      };
      const mode = isHooked ? modeOfSessionFacts(store, newFactsIn(patch).length > 0) : 'policy';
      const result = runPatch(store, type, patch, compile, apply ? mode : 'dry-run', () => actorOf(caller));
      return { result, ...(result.validation.valid ? outcomeOf(result) : { status: 'invalid' }) };
    },
  });
}
