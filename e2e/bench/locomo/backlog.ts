import { patchSchemaName } from '../../../shared/patch-types.ts';
import { writeStore } from '../generator/generate.ts';
import type { Conversation } from './read.ts';

const PAIR = { subject_peer_id: 'speaker', observer_peer_id: 'agent' };
const FACTS = 800;
const CASES = 150;

export interface Backlog {
  /** Each proposes the words of one turn as a fact, and cites that turn. */
  patches: object[];
  cases: { id: string; query: string; expected: string[]; peer: string; owner: string }[];
}

/** Writes a store in which one pair has all the turns and facts, so that every check has the most to compare. */
export function writeBacklog(path: string, conversations: Conversation[]): Backlog {
  const sessions = conversations.flatMap((conversation) => conversation.sessions);
  const turns = sessions.flatMap(({ id, turns }) => turns.map((turn) => ({ ...turn, session_id: id })));
  const facts = sessions.flatMap((session) => session.facts).slice(0, FACTS);
  const messageIds = new Map(turns.map(({ key }, index) => [key, index + 1]));
  const cited = (keys: string[]): number[] => keys.flatMap((key) => messageIds.get(key) ?? []);

  writeStore(path, (insert) => {
    insert('peers', { id: PAIR.subject_peer_id, display_name: 'Speaker', kind: 'human' });
    insert('peers', { id: PAIR.observer_peer_id, display_name: 'Agent', kind: 'ai' });
    for (const { id } of sessions) insert('sessions', { id, profile_id: 'default' });
    for (const [index, { session_id, text }] of turns.entries())
      insert('messages', { id: index + 1, session_id, peer_id: PAIR.subject_peer_id, role: 'user', content: text });
    for (const [index, { text, evidence }] of facts.entries())
      insert('facts', { id: `fact_${index}`, ...PAIR, content: text, evidence_json: JSON.stringify(cited(evidence)) });
  });

  const answered = conversations
    .flatMap(({ questions }) => questions)
    .flatMap(({ text, evidence }) => {
      const answer = facts.find((fact) => fact.evidence.some((key) => evidence.includes(key)));
      return answer ? { query: text, expected: [answer.text] } : [];
    });
  return {
    patches: turns.map(({ key, text }) => ({
      schema: patchSchemaName('consolidation'),
      ...PAIR,
      new_facts: [{ content: text.replace(/\s+/g, ' '), evidence_message_ids: cited([key]) }],
    })),
    cases: answered
      .slice(0, CASES)
      .map((one, index) => ({ id: `case-${index}`, ...one, peer: PAIR.subject_peer_id, owner: PAIR.observer_peer_id })),
  };
}
