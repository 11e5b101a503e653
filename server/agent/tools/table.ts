import { z } from 'zod';
import { MemdeskError } from '../../../shared/errors.ts';
import { conclude } from './conclude.ts';
import { correct } from './correct.ts';
import * as everyday from './everyday.ts';
import { patchTool } from './patches.ts';
import { searchFacts, searchMessages } from './search.ts';
import { secondLookPacketTool, secondLookPatchTool } from './second-look.ts';
import { claimWork, releaseWork, shareFact } from './sharing.ts';
import { type Tool, tool } from './tool.ts';
import * as upkeep from './upkeep.ts';

/** Every listed tool: those of hermes-local-memory in its order, then ours. None approves anything. */
export const TOOLS: readonly Tool[] = [
  everyday.getCard,
  everyday.setCard,
  searchFacts,
  everyday.context,
  conclude,
  upkeep.consolidate,
  upkeep.maintenance,
  upkeep.peerReviewPacket,
  patchTool('peer-review'),
  upkeep.reflectionPackets,
  patchTool('reflection'),
  upkeep.candidateReviewPacket,
  patchTool('candidate-review'),
  upkeep.cardReviewPacket,
  patchTool('card-review'),
  upkeep.honchoMigrationPacket,
  patchTool('honcho-migration-review'),
  upkeep.consolidationPacket,
  patchTool('consolidation'),
  searchMessages,
  shareFact,
  claimWork,
  releaseWork,
  secondLookPacketTool,
  secondLookPatchTool,
  correct,
];

/** For clients with no hook that captures a turn. */
export const RECORD_TURN = everyday.recordTurn;

const action = z
  .string()
  .trim()
  .toLowerCase()
  .default('get')
  .pipe(z.enum(['', 'get', 'read', 'set']));

const profile = tool({
  name: 'memory_profile',
  description: "Read or replace a peer's card.",
  input: everyday.setCard.input.partial().extend({ action }),
  everyday: true,
  writes: (input) => input.action === 'set',
  run(store, caller, input, call) {
    const hasCard = Reflect.get(input, 'card') !== undefined;
    if (hasCard !== (input.action === 'set'))
      throw new MemdeskError('invalid', 'To write a card, give both card and action "set", or use memory_set_card.');
    return (hasCard ? everyday.setCard : everyday.getCard).run(store, caller, input, call);
  },
});

/** Names from earlier releases of hermes-local-memory, which scheduled prompts may still use. */
export const UNLISTED_TOOLS: readonly Tool[] = [
  profile,
  { ...upkeep.peerReviewPacket, name: 'memory_peer_review' },
  { ...upkeep.candidateReviewPacket, name: 'memory_candidate_review' },
  { ...upkeep.cardReviewPacket, name: 'memory_card_review' },
  { ...upkeep.reflectionPackets, name: 'memory_reflection_maintenance' },
];

export interface ToolSchema {
  name: string;
  description: string;
  parameters: { type: 'object'; properties: Record<string, Record<string, unknown>>; required: string[] };
}

/** A tool as function-calling APIs describe one. */
export function schemaOf({ name, description, input }: Pick<Tool, 'name' | 'description' | 'input'>): ToolSchema {
  const { properties = {}, required = [] } = z.toJSONSchema(input, { io: 'input' });
  // The bounds of a safe integer tell a model nothing, and cost tokens in every request.
  const plain = Object.entries(properties).map(([key, property]) => {
    const {
      minimum: _minimum,
      maximum: _maximum,
      ...rest
    } = typeof property === 'object' ? property : { minimum: 0, maximum: 0 };
    return [key, rest] as const;
  });
  return { name, description, parameters: { type: 'object', properties: Object.fromEntries(plain), required } };
}
