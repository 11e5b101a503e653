import type { Server } from '../../support/server.ts';
import { GUESTS, MAIN_AGENT, OWNER } from '../generator/cast.ts';
import { phrase } from '../generator/prose.ts';
import { Random } from '../generator/random.ts';

const APPROVED = 30;
const WAITING = 20;
const EDITS = 200;
const FACTS_PER_PROPOSAL = 4;

/** Gives the store a history and a queue, through the API. */
export async function addReviewWork(server: Server): Promise<void> {
  const random = new Random(2);
  const anyone = (): typeof OWNER => (random.chance(0.5) ? OWNER : random.zipf(GUESTS));

  for (let count = 0; count < EDITS; count++) {
    const { id, display_name } = anyone();
    const content = `${display_name} ${phrase(random, 'claim')}`;
    await server.api('addFact', { body: { peer: id, observer: MAIN_AGENT.id, content } });
  }
  for (let count = 0; count < APPROVED + WAITING; count++) {
    const subject = anyone();
    const query = { peer: subject.id, order: 'desc', limit: FACTS_PER_PROPOSAL } as const;
    const { items: evidence } = await server.api('listMessages', { query });
    const body = {
      schema: 'hermes-local-memory.consolidation-patch.v1',
      subject_peer_id: subject.id,
      observer_peer_id: MAIN_AGENT.id,
      new_facts: evidence.map((message) => ({
        content: `${subject.display_name} ${phrase(random, 'claim')}`,
        evidence_message_ids: [message.id],
      })),
    };
    const { id, revision } = await server.api('propose', { body });
    if (count < APPROVED) await server.api('approve', { params: { id }, body: { revision } });
  }
}
