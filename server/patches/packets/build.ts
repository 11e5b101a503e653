import type { PatchType } from '../../../shared/patch-types.ts';
import { type PacketQuery, RESUME } from '../../../shared/schemas/packets.ts';
import { invalid } from '../../review/validation.ts';
import type { Store } from '../../store/store.ts';
import { requirePeer, requireSession } from '../../store/tables/unknown-names.ts';
import { withNext } from './cursor.ts';
import { fitted, fittedAs } from './fit.ts';
import type { Packet } from './frame.ts';
import { candidateReviewPacket, cardReviewPacket, consolidationPacket, honchoMigrationReviewPacket } from './pair.ts';
import { peerReviewPacket } from './peer-review.ts';
import { reflectionPacket } from './reflection.ts';
import { nextInRound } from './round.ts';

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
  const maxChars = query.max_chars ?? -1;
  if (type === 'peer-review')
    return fitted(
      store.read(() => peerReviewPacket(store, query)),
      maxChars,
    );
  const observer_peer_id = requirePeer(store, required('observer')).id;
  if (type === 'reflection') {
    const read = (): Packet =>
      reflectionPacket(store, requireSession(store, required('session')), observer_peer_id, query);
    return fitted(store.read(read), maxChars);
  }
  const pair = { subject_peer_id: requirePeer(store, required('peer')).id, observer_peer_id };
  if (type === 'consolidation' && query.cursor === RESUME) return nextInRound(store, pair, query);
  const { packet, lists } = store.read(() => PAIR_PACKETS[type](store, pair, query));
  return fittedAs(packet, maxChars, (shortened) => withNext({ packet: shortened, lists }));
}
