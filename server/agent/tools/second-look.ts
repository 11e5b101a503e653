import { z } from 'zod';
import { LIMITS } from '../../../shared/limits.ts';
import { tooLarge } from '../../../shared/text/read-json.ts';
import { AGENT_PACKET_CHARS } from '../../patches/packets/fit.ts';
import type { Judge } from '../../patches/second-look/judge.ts';
import { secondLookPacket } from '../../patches/second-look/packet.ts';
import { runVerdicts } from '../../patches/second-look/patch.ts';
import type { Scope } from '../../recall/scope.ts';
import type { Store } from '../../store/store.ts';
import type { Caller } from '../caller.ts';
import { writtenBy } from '../own-writes.ts';
import { most, tool } from './tool.ts';
import { isNoteForAnotherRepo } from './withhold.ts';

function judgeOf(store: Store, { requester, withheld }: Scope<Caller>): Judge {
  const own = writtenBy(store, requester.session.id);
  return {
    agentId: requester.agentId,
    wrote: (origin) => own.has(origin),
    isKeptFrom: (text, factId) =>
      Boolean(withheld?.withholds(text)) || isNoteForAnotherRepo(store, requester.repoId, factId),
  };
}

export const secondLookPacketTool = tool({
  name: 'memory_build_second_look_packet',
  description:
    'Get facts to check against their evidence, in a context that did not write them. Answer with memory_apply_second_look_patch.',
  input: z.object({ max_chars: most('characters of JSON', AGENT_PACKET_CHARS) }),
  run: (store, _caller, bounds, { scope }) => ({ packet: secondLookPacket(store, judgeOf(store, scope), bounds) }),
});

export const secondLookPatchTool = tool({
  name: 'memory_apply_second_look_patch',
  description: 'Answer a second-look packet. A verdict can only flag a fact for the owner, and changes no memory.',
  input: z.object({
    packet: z.looseObject({}).optional().describe('Not needed'),
    patch: z.looseObject({}).describe('Keys: verdicts [{id, verdict, fact_id, reason, suggestion}]'),
    apply: z.boolean().default(false).describe('False is a dry run'),
  }),
  writes: ({ apply }) => apply,
  run(store, _caller, { patch, apply }, { scope }) {
    if (Buffer.byteLength(JSON.stringify(patch)) > LIMITS.bodyBytes) throw tooLarge();
    const result = runVerdicts(store, judgeOf(store, scope), patch, apply ? 'apply' : 'dry-run');
    if (!result.validation.valid) return { result, status: 'invalid' };
    if (!apply) return { result, status: 'dry_run' };
    return { result, status: result.kept.length > 0 ? 'applied' : 'nothing_new' };
  },
});
