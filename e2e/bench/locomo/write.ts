import { FACT_COUNTS, type StoreSize, writeStore } from '../generator/generate.ts';
import { type Insert, writeRows } from '../generator/rows.ts';
import type { Conversation, Session } from './read.ts';

const MESSAGES_PER_FACT = 10;

/** A store in the Python package's schema. Each message has its turn's key as its `source_message_id`. */
export function writeLocomoStore(path: string, conversations: Conversation[]): void {
  writeStore(path, (insert) => {
    for (const writeSession of sessionWriters(insert, conversations, counter())) writeSession();
  });
}

/** The same rows, with their sessions spread evenly through a generated history, from its oldest ids to its newest. */
export function writeBuriedStore(path: string, conversations: Conversation[], size: StoreSize): void {
  writeStore(path, (insert) => {
    const nextId = counter();
    const waiting = sessionWriters(insert, conversations, nextId);
    const gap = Math.floor((FACT_COUNTS[size] * MESSAGES_PER_FACT) / (waiting.length + 1));
    const movedIds: number[] = [];
    const moved = (id: unknown): number | null => movedIds[Number(id)] ?? null;

    writeRows((table, row) => {
      if (table === 'messages') {
        movedIds[Number(row.id)] = nextId();
        insert(table, { ...row, id: moved(row.id) });
        if (Number(row.id) % gap === 0) waiting.shift()?.();
      } else if (table === 'facts') {
        const evidence = JSON.parse(String(row.evidence_json)) as number[];
        insert(table, { ...row, evidence_json: JSON.stringify(evidence.map(moved)) });
      } else if (table === 'summaries') {
        const [from, to] = [moved(row.covered_from_message_id), moved(row.covered_to_message_id)];
        insert(table, { ...row, covered_from_message_id: from, covered_to_message_id: to });
      } else insert(table, row);
    }, FACT_COUNTS[size]);
  });
}

function counter(): () => number {
  let last = 0;
  return () => ++last;
}

/** Writes the peers, and returns a function for each session that writes it, earliest first. */
function sessionWriters(insert: Insert, conversations: Conversation[], nextId: () => number): (() => void)[] {
  const messageIds = new Map<string, number>();

  function write(conversation: Conversation, { id: session_id, date, turns, facts }: Session): void {
    const dates = { created_at: date, updated_at: date };
    insert('sessions', { id: session_id, profile_id: 'default', ...dates });
    for (const speaker of conversation.speakers)
      insert('session_peers', { session_id, peer_id: peerId(conversation, speaker), joined_at: date });
    for (const { key, speaker, text } of turns) {
      const [id, peer_id] = [nextId(), peerId(conversation, speaker)];
      messageIds.set(key, id);
      const message = { id, session_id, peer_id, role: 'user', content: text };
      insert('messages', { ...message, created_at: date, source_message_id: key });
    }
    for (const [index, { subject, text, evidence }] of facts.entries()) {
      const { peer, observer } = pairOf(conversation, subject);
      insert('facts', {
        id: `fact_${session_id}_${index}`,
        subject_peer_id: peer,
        observer_peer_id: observer,
        content: text,
        evidence_json: JSON.stringify(evidence.flatMap((key) => messageIds.get(key) ?? [])),
        ...dates,
      });
    }
  }

  for (const conversation of conversations)
    for (const name of conversation.speakers)
      insert('peers', { id: peerId(conversation, name), display_name: name, kind: 'human' });
  return conversations
    .flatMap((conversation) => conversation.sessions.map((session) => ({ conversation, session })))
    .sort((a, b) => a.session.date.localeCompare(b.session.date))
    .map(
      ({ conversation, session }) =>
        () =>
          write(conversation, session),
    );
}

/** A speaker's facts are observed by the other speaker. */
export function pairOf(conversation: Conversation, speaker: string): { peer: string; observer: string } {
  const listener = conversation.speakers.find((name) => name !== speaker) ?? speaker;
  return { peer: peerId(conversation, speaker), observer: peerId(conversation, listener) };
}

/** Two conversations may each have a John. */
function peerId({ id }: Conversation, speaker: string): string {
  return `${id}-${speaker.toLowerCase()}`;
}
