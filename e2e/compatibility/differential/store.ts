import Database from 'better-sqlite3';
import { CARD, HOUSEHOLD, PAIR } from '../../support/household.ts';
import type { PythonPackage, StoreDescription } from '../../support/python-package.ts';

type Fact = NonNullable<StoreDescription['facts']>[number];

export const EMIL = { subject_peer_id: 'emil', observer_peer_id: 'pip' };

export function candidate(id: string, content: string, more: Partial<Fact> = {}): Fact {
  return { id, ...PAIR, content, status: 'candidate', ...more };
}

export const USER = '--peer user --observer ai';
export const REFUSED = 'exit code: 0 → 1';

/** The Python package writes these lines to the user's card, and Memdesk leaves it as it was. */
export function cardKept(...written: string[]): string[] {
  return [
    `cards[noor/pip].content_json: "[${written.join()}]" → "[${CARD.join()}]"`,
    'cards[noor/pip].updated_at: "NOW" → "2024-01-01 00:01:00"',
  ];
}

const imported = { source: 'honcho-api-conclusion', kind: 'conclusion' };

const STORE: StoreDescription = {
  peers: [
    ...(HOUSEHOLD.peers ?? []),
    { id: 'telegram-5', display_name: '5', kind: 'human', metadata: { external_id: '5' } },
    { id: 'honcho-noor', display_name: 'noor (Honcho)', kind: 'human' },
  ],
  aliases: [
    { alias: 'user', peer_id: 'noor', source: 'builtin', verified: true },
    { alias: 'ai', peer_id: 'pip', source: 'builtin', verified: true },
    { alias: 'telegram:5', peer_id: 'telegram-5', source: 'telegram', confidence: 0.5 },
    { alias: 'honcho:Noor', peer_id: 'honcho-noor' },
  ],
  sessions: [
    { id: 'chat', platform: 'cli', title: 'The studio' },
    { id: 'group', platform: 'telegram' },
    { id: 'empty' },
  ],
  messages: [
    ...(HOUSEHOLD.messages ?? []),
    { session_id: 'group', peer_id: 'emil', role: 'user', content: 'I row on Sundays.\nCome along?' },
    { session_id: 'group', peer_id: 'telegram-5', role: 'user', content: '好的, "gladly"' },
    { session_id: 'group', peer_id: 'pip', role: 'assistant', content: 'Noted.' },
  ],
  facts: [
    { id: 'home', ...PAIR, content: 'Noor lives in Utrecht', kind: 'personal', evidence_message_ids: [2, 4] },
    { id: 'cafe', ...PAIR, content: 'Noor prefers the café by the canal', kind: 'preference' },
    { id: 'old', ...PAIR, content: 'Noor rents a flat', status: 'superseded' },
    { id: 'wrong', ...PAIR, content: 'Noor keeps bees', status: 'retracted' },
    candidate('twin', 'Preference: NOOR lives in Utrecht!', { confidence: 0.3 }),
    candidate('sure', 'Noor has two kilns', { confidence: 0.95, evidence_message_ids: [2] }),
    candidate('unsure', 'Noor may like opera', { confidence: 0.5 }),
    candidate('h1', 'Noor likes 茶', { ...imported, confidence: 0.95 }),
    candidate('h2', 'Noor asked about trains', { ...imported, confidence: 0.7 }),
    { id: 'rows', ...EMIL, content: 'Emil rows in Utrecht', kind: 'personal' },
    { id: 'aside', ...EMIL, content: 'Emil asked for a reminder' },
    { id: 'seen', subject_peer_id: 'noor', observer_peer_id: 'emil', content: 'Noor glazes bowls' },
    { id: 'five', subject_peer_id: 'telegram-5', observer_peer_id: 'pip', content: 'Writes in Chinese' },
  ],
  cards: [
    { ...PAIR, items: CARD },
    { subject_peer_id: 'noor', observer_peer_id: 'emil', items: ['A neighbour'] },
  ],
  summaries: [
    { session_id: 'chat', content: 'Studio news.', covered_from_message_id: 1, covered_to_message_id: 1, model: 'm' },
  ],
};

const TIME_COLUMNS = {
  profiles: ['created_at'],
  peers: ['created_at'],
  peer_aliases: ['created_at'],
  sessions: ['created_at', 'updated_at'],
  session_peers: ['joined_at'],
  facts: ['created_at', 'updated_at'],
  cards: ['updated_at'],
  summaries: ['created_at', 'updated_at'],
};

/**
 * The store that every step starts from, with `more` added. Its rows are dated a minute apart in 2024, so that order is
 * fixed and a touched row shows. Messages stay new, so no session is idle.
 */
export async function writeStartingStore(python: PythonPackage, path: string, more?: StoreDescription): Promise<void> {
  await python.writeStore(STORE, path);
  if (more) await python.writeStore(more, path);
  const db = new Database(path);
  for (const [table, columns] of Object.entries(TIME_COLUMNS)) {
    const settings = columns.map((column) => `${column} = datetime('2024-01-01', rowid || ' minutes')`);
    db.exec(`UPDATE ${table} SET ${settings.join()}`);
  }
  db.close();
}
