import type { PatchType } from '../../../shared/patch-types.ts';
import type { PacketQuery } from '../../../shared/schemas/packets.ts';
import { invalid } from '../../review/validation.ts';
import type { Store } from '../../store/store.ts';
import { requirePeer, requireSession } from '../../store/tables/unknown-names.ts';
import { fitted } from './fit.ts';
import type { Packet } from './frame.ts';
import { candidateReviewPacket, cardReviewPacket, consolidationPacket, honchoMigrationReviewPacket } from './pair.ts';
import { peerReviewPacket } from './peer-review.ts';
import { reflectionPacket } from './reflection.ts';

const PAIR_PACKETS = {
  consolidation: consolidationPacket,
  'candidate-review': candidateReviewPacket,
  'card-review': cardReviewPacket,
  'honcho-migration-review': honchoMigrationReviewPacket,
};

/** What an agent is given to think about. Peers may be named by alias. */
export function buildPacket(store: Store, type: PatchType, query: PacketQuery): Packet {
  const required = (name: 'peer' | 'observer' | 'session'): string => {
    const value = query[name];
    if (!value) throw invalid(`A ${type} packet cannot be built`, [`${name} is required`]);
    return value;
  };
  const whole = store.read(() => {
    if (type === 'peer-review') return peerReviewPacket(store, query);
    const observer_peer_id = requirePeer(store, required('observer')).id;
    if (type === 'reflection')
      return reflectionPacket(store, requireSession(store, required('session')), observer_peer_id, query);
    return PAIR_PACKETS[type](
      store,
      { subject_peer_id: requirePeer(store, required('peer')).id, observer_peer_id },
      query,
    );
  });
  return fitted(whole, query.max_chars ?? -1);
}
