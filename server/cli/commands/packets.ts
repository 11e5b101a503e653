import type { PatchType } from '../../../shared/patch-types.ts';
import { type PacketQuery, RESUME } from '../../../shared/schemas/packets.ts';
import { buildPacket } from '../../patches/packets/build.ts';
import type { Packet } from '../../patches/packets/frame.ts';
import { reflectionPlan } from '../../patches/packets/reflection-plan.ts';
import type { Store } from '../../store/store.ts';
import { wasHeardBy } from '../../store/tables/sessions.ts';
import { requirePeer } from '../../store/tables/unknown-names.ts';
import type { Invocation } from '../command.ts';
import { outline } from '../outline.ts';
import { print } from '../output.ts';
import { reading, writing } from '../stores.ts';

type PacketFlags = Pick<PacketQuery, 'peer' | 'observer' | 'session' | 'source' | 'limit' | 'cursor'> &
  Partial<Record<'maxActive' | 'maxCandidates' | 'maxMessages' | 'maxChars' | 'sinceMessageId', number>>;

export async function packet(type: PatchType, invocation: Invocation<PacketFlags>): Promise<void> {
  const { maxActive, maxCandidates, maxMessages, maxChars, sinceMessageId } = invocation;
  const query = {
    ...invocation,
    max_active: maxActive,
    max_candidates: maxCandidates,
    max_messages: maxMessages,
    max_chars: maxChars,
    since_message_id: sinceMessageId,
  };
  const build = (store: Store): Packet => buildPacket(store, type, query);
  // Resuming keeps its place in the store.
  const resumes = type === 'consolidation' && query.cursor === RESUME;
  print(invocation, resumes ? await writing(invocation.db, build) : reading(invocation.db, build), outline);
}

export function reflectionMaintenance(
  invocation: Invocation<
    { observer: string; ownSessions?: boolean } & Record<
      'minMessages' | 'maxMessages' | 'maxPackets' | 'maxChars',
      number
    >
  >,
): void {
  const policy = {
    min_messages: invocation.minMessages,
    max_messages: invocation.maxMessages,
    max_packets: invocation.maxPackets,
    max_chars: invocation.maxChars,
  };
  print(
    invocation,
    reading(invocation.db, (store) => {
      const { id } = requirePeer(store, invocation.observer);
      return reflectionPlan(store, id, policy, (session) => !invocation.ownSessions || wasHeardBy(store, session, id));
    }),
    outline,
  );
}
