import type { StoreDescription } from './python-package.ts';

// A small invented store, and patches against it, for the dashboard's tests.

export const PAIR = { subject_peer_id: 'noor', observer_peer_id: 'pip' };
export const CARD = ['Teaches ceramics', 'Runs on Tuesdays before work', 'Has a greyhound'];

const said = (peer_id: 'noor' | 'pip', content: string) =>
  ({ session_id: 'chat', peer_id, role: peer_id === 'pip' ? 'assistant' : 'user', content }) as const;

export const HOUSEHOLD: StoreDescription = {
  peers: [
    { id: 'noor', display_name: 'Noor', kind: 'human' },
    { id: 'emil', display_name: 'Emil', kind: 'human' },
    { id: 'pip', display_name: 'Pip', kind: 'ai' },
  ],
  sessions: [{ id: 'chat', platform: 'cli' }],
  messages: [
    said('pip', 'How is the studio coming along?'),
    said('noor', 'Very well. We keep two kilns there, and I bake rye bread while they cool.'),
    said('pip', 'That sounds like a warm room.'),
    said('noor', 'I moved to Leiden in spring. Opera is fine in small doses.'),
  ],
  facts: [{ id: 'home', ...PAIR, content: 'Noor lives in Utrecht', status: 'active' }],
  cards: [{ ...PAIR, items: CARD }],
};

export function reflection(...facts: { content: string; cites: number; quote?: string }[]): object {
  return {
    schema: 'hermes-local-memory.reflection-patch.v1',
    session_id: 'chat',
    observer_peer_id: 'pip',
    new_candidate_facts: facts.map(({ cites, ...fact }) => ({
      subject_peer_id: 'noor',
      evidence_message_ids: [cites],
      ...fact,
    })),
  };
}

export const FOUR_FACTS = reflection(
  { content: 'Noor bakes rye bread', cites: 2, quote: 'I bake rye bread' },
  { content: 'Noor keeps three kilns', cites: 2 },
  { content: 'Noor adores opera', cites: 4 },
  { content: 'Noor has a studio', cites: 2 },
);

export function cardReview(card_replace: string[]): object {
  return { schema: 'hermes-local-memory.card-review-patch.v1', ...PAIR, card_replace };
}

export function consolidation(fields: object): object {
  return { schema: 'hermes-local-memory.consolidation-patch.v1', ...PAIR, ...fields };
}

/** A patch of one fact that raises no flag. */
export function plainFact(content: string): object {
  return reflection({ content, cites: 2 });
}

export function cardAdditions(...card_additions: string[]): object {
  return { schema: 'hermes-local-memory.candidate-review-patch.v1', ...PAIR, card_additions };
}

/** Two stored facts that Health finds to conflict. */
export const TWO_DOSES = [10, 20].map((mg) => ({
  id: `mg${mg}`,
  ...PAIR,
  content: `Noor takes ${mg} mg of cetirizine a day`,
  status: 'active' as const,
}));
