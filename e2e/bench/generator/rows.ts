import { DAY_MS, toTimestamp } from '../../../shared/time.ts';
import {
  AGENTS,
  CAST,
  FACT_KINDS,
  FACT_SOURCES,
  GUESTS,
  LONG_SESSION,
  MAIN_AGENT,
  type Member,
  OWNER,
  PLATFORMS,
} from './cast.ts';
import { line, paragraph, phrase } from './prose.ts';
import { Random } from './random.ts';

export type Insert = (table: string, row: Record<string, string | number | null>) => void;

interface Chat {
  id: string;
  platform: string;
  agent: Member;
  humans: Member[];
  turnsLeft: number;
  /** The messages that no summary covers yet. */
  unsummarised: number[];
  created_at?: string;
}

const SEED = 2024;
const START = Date.UTC(2024, 0, 1);
const SPAN_MS = 730 * DAY_MS;
const TURNS_PER_FACT = 5;
const OPEN_CHATS = 6;
const MESSAGES_PER_SUMMARY = 60;
const STATUSES = Object.entries({ active: 14, candidate: 3, superseded: 2, retracted: 1 }).flatMap(([status, share]) =>
  Array.from({ length: share }, () => status),
);

/** Plays two years of interleaved chats, with ten messages for each fact. */
export function writeRows(insert: Insert, factCount: number): void {
  const random = new Random(SEED);
  const turns = factCount * TURNS_PER_FACT;
  const timeOf = (turn: number): string => toTimestamp(new Date(START + (turn / turns) * SPAN_MS));
  const home = { ...newChat(random), id: LONG_SESSION, platform: 'telegram', agent: MAIN_AGENT, humans: [OWNER] };
  const open = new Map<number, Chat>();
  const lastHeard = new Map<Member, { observer: Member; messageId: number }>();
  const sessions = new Map<Chat, string>();

  writeCast(insert, random, timeOf(0));
  for (let turn = 0; turn < turns; turn++) {
    const seat = random.below(OPEN_CHATS);
    if (!open.get(seat)?.turnsLeft) open.set(seat, newChat(random));
    const chat = turn % 10 === 0 ? home : (open.get(seat) ?? home);
    const speaker = random.pick(chat.humans);
    const [messageId, now] = [turn * 2 + 1, timeOf(turn)];
    writeTurn(insert, random, { chat, speaker, messageId, now });
    sessions.set(chat, now);
    lastHeard.set(speaker, { observer: chat.agent, messageId });

    if (turn % TURNS_PER_FACT !== TURNS_PER_FACT - 1) continue;
    const subject = turn % 2 === 0 ? OWNER : random.zipf(GUESTS);
    const updated_at = random.chance(0.2) ? timeOf(turn + random.below(turns - turn)) : now;
    insert('facts', { ...newFact(random, subject, lastHeard.get(subject)), created_at: now, updated_at });
  }
  for (const [chat, updatedAt] of sessions) writeSession(insert, random, chat, updatedAt);
}

function writeCast(insert: Insert, random: Random, now: string): void {
  for (const { alias, verified, ...peer } of CAST) {
    insert('peers', { ...peer, created_at: now });
    insert('peer_aliases', { alias, peer_id: peer.id, source: alias.replace(/:.*/, ''), verified, created_at: now });
    if (peer.kind === 'ai' || !verified) continue;
    for (const agent of AGENTS.slice(0, 1 + random.below(AGENTS.length))) {
      const items = Array.from({ length: 4 + random.below(16) }, () => line(random, 'claim'));
      const pair = { subject_peer_id: peer.id, observer_peer_id: agent.id };
      insert('cards', { ...pair, content_json: JSON.stringify(items), updated_at: now });
    }
  }
}

function newChat(random: Random): Chat {
  const platform = random.zipf(PLATFORMS);
  const company = Array.from({ length: random.chance(0.1) ? 3 : 0 }, () => random.pick(GUESTS));
  return {
    id: `${platform}-${random.hex(12)}`,
    platform,
    agent: random.zipf(AGENTS),
    humans: [...new Set([random.chance(0.45) ? OWNER : random.zipf(GUESTS), ...company])],
    turnsLeft: Math.ceil(250 ** random.fraction()),
    unsummarised: [],
  };
}

function writeTurn(
  insert: Insert,
  random: Random,
  { chat, speaker, messageId, now }: { chat: Chat; speaker: Member; messageId: number; now: string },
): void {
  const say = (id: number, { id: peer_id }: Member, role: 'user' | 'assistant'): void => {
    insert('messages', { id, session_id: chat.id, peer_id, role, content: paragraph(random, role), created_at: now });
    chat.unsummarised.push(id);
  };
  say(messageId, speaker, 'user');
  say(messageId + 1, chat.agent, 'assistant');
  chat.created_at ??= now;
  chat.turnsLeft -= 1;
  if (chat.unsummarised.length < MESSAGES_PER_SUMMARY) return;
  insert('summaries', {
    id: `summary_${random.hex(16)}`,
    scope: 'session',
    scope_id: chat.id,
    content: paragraph(random, 'summary'),
    covered_from_message_id: Math.min(...chat.unsummarised),
    covered_to_message_id: messageId + 1,
    created_at: now,
    updated_at: now,
  });
  chat.unsummarised = [];
}

function newFact(
  random: Random,
  subject: Member,
  heard: { observer: Member; messageId: number } | undefined,
): Record<string, string | number> {
  return {
    id: `fact_${random.hex(16)}`,
    subject_peer_id: subject.id,
    observer_peer_id: (heard?.observer ?? MAIN_AGENT).id,
    kind: random.zipf(FACT_KINDS),
    content: `${subject.display_name} ${phrase(random, 'claim')}`,
    confidence: (10 - random.below(5)) / 10,
    status: random.pick(STATUSES),
    source: random.zipf(FACT_SOURCES),
    evidence_json: JSON.stringify(heard && random.chance(0.85) ? [heard.messageId] : []),
  };
}

function writeSession(insert: Insert, random: Random, chat: Chat, updated_at: string): void {
  const { id, platform, created_at = updated_at } = chat;
  insert('sessions', { id, profile_id: 'default', platform, title: line(random, 'title'), created_at, updated_at });
  for (const peer of [chat.agent, ...chat.humans]) {
    const role = peer.kind === 'ai' ? 'assistant' : 'participant';
    insert('session_peers', { session_id: id, peer_id: peer.id, role, joined_at: created_at });
  }
}
