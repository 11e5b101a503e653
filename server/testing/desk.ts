import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { onTestFinished } from 'vitest';
import { MemdeskError } from '../../shared/errors.ts';
import { type PatchType, patchSchemaName } from '../../shared/patch-types.ts';
import type { HistoryEntry } from '../../shared/schemas/history.ts';
import type { Arrival, ChangeEdit, Proposal } from '../../shared/schemas/proposals.ts';
import type { Fact, FactStatus, Peer } from '../../shared/schemas/rows.ts';
import { authorOf, compilePatch } from '../patches/compile.ts';
import { buildContext, type ContextRequest } from '../recall/context/context.ts';
import { OPERATOR, REVIEWER } from '../review/draft.ts';
import { type UndoOptions, undo } from '../review/history/undo.ts';
import { viewEntry } from '../review/history/views.ts';
import { editChange } from '../review/proposals/amend.ts';
import { approve, reject } from '../review/proposals/decide.ts';
import { listProposals } from '../review/proposals/list.ts';
import { viewArrival, viewProposal } from '../review/proposals/views.ts';
import { type Delivery, submit } from '../review/submit.ts';
import { createStore } from '../store/connection/open.ts';
import type { Store } from '../store/store.ts';
import { cardLines } from '../store/tables/cards.ts';
import { listFacts } from '../store/tables/facts.ts';

export const PAIR = { subject_peer_id: 'ada', observer_peer_id: 'sage' };

const MEMORY_TABLES = [
  'meta',
  'profiles',
  'peers',
  'peer_aliases',
  'sessions',
  'session_peers',
  'messages',
  'facts',
  'cards',
  'summaries',
  'desk_fact_dates',
  'desk_pins',
];

export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'memdesk-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

let emptyBytes: Buffer | undefined;

/** Copying an empty store is much quicker than migrating a new one, and the property tests need hundreds. */
function emptyStore(): Buffer {
  if (emptyBytes) return emptyBytes;
  const path = join(scratchFolder(), 'empty.sqlite');
  createStore(path).close();
  emptyBytes = readFileSync(path);
  return emptyBytes;
}

/** A patch of this type, about Ada as Sage remembers her unless the body says otherwise. */
export function patch(type: PatchType, body: object): Record<string, unknown> {
  const ids =
    { reflection: { session_id: 'chat', observer_peer_id: 'sage' }, 'peer-review': {} }[type as string] ?? PAIR;
  return { schema: patchSchemaName(type), ...ids, ...body };
}

export function failureOf(work: () => unknown): MemdeskError {
  try {
    work();
  } catch (error) {
    if (error instanceof MemdeskError) return error;
    throw error;
  }
  throw new Error('Expected a failure, and there was none');
}

/** A real store with Ada, Ben and the agent Sage. Its rows are seeded through a second connection, as by another program. */
export class Desk {
  readonly store: Store;
  readonly other: Database.Database;
  time = new Date('2026-03-10T09:00:00Z');

  constructor(readonly path = join(scratchFolder(), 'store.sqlite')) {
    writeFileSync(path, emptyStore());
    this.store = createStore(path, () => this.time);
    this.other = new Database(path);
    for (const db of [this.store.db, this.other]) db.pragma('synchronous = OFF');
    onTestFinished(() => this.close());
    this.peer('ada', 'Ada').peer('ben', 'Ben').peer('sage', 'Sage', 'ai');
    this.alias('telegram:1', 'ada', true);
  }

  close(): void {
    this.other.close();
    this.store.close();
  }

  insert(table: string, row: Record<string, string | number | null>): number {
    const columns = Object.keys(row);
    const sql = `INSERT INTO ${table} (${columns.join()}) VALUES (${columns.map((column) => `@${column}`).join()})`;
    return Number(this.other.prepare(sql).run(row).lastInsertRowid);
  }

  peer(id: string, display_name = id, kind: Peer['kind'] = 'human'): this {
    this.insert('peers', { id, display_name, kind });
    return this;
  }

  alias(alias: string, peer_id: string, verified = false): this {
    this.insert('peer_aliases', { alias, peer_id, verified: Number(verified) });
    return this;
  }

  say(peer_id: string, content: string, { session = 'chat', at = '2026-03-01 10:00:00' } = {}): number {
    this.other.prepare(`INSERT OR IGNORE INTO sessions (id, profile_id) VALUES (?, 'default')`).run(session);
    this.other.prepare('INSERT OR IGNORE INTO session_peers (session_id, peer_id) VALUES (?, ?)').run(session, peer_id);
    const role = peer_id === 'sage' ? 'assistant' : 'user';
    return this.insert('messages', { session_id: session, peer_id, role, content, created_at: at });
  }

  fact(
    id: string,
    content: string,
    { evidence_message_ids = [], ...columns }: Partial<Omit<Fact, 'damaged'>> = {},
  ): string {
    const times = { created_at: '2026-02-01 10:00:00', updated_at: '2026-02-01 10:00:00' };
    this.insert('facts', {
      id,
      content,
      ...PAIR,
      ...times,
      evidence_json: JSON.stringify(evidence_message_ids),
      ...columns,
    });
    return id;
  }

  setCard(items: string[], pair = PAIR): void {
    this.other
      .prepare(
        `INSERT INTO cards (subject_peer_id, observer_peer_id, content_json, updated_at)
         VALUES (@subject_peer_id, @observer_peer_id, @json, '2026-02-01 10:00:00') ON CONFLICT DO UPDATE SET content_json = @json`,
      )
      .run({ ...pair, json: JSON.stringify(items) });
  }

  propose(body: unknown): Arrival {
    const draft = compilePatch(this.store, body);
    return viewArrival(this.store, submit(this.store, draft, authorOf(draft, 'test'), 'propose'));
  }

  /** Hands a patch to the policy, as an agent would. */
  send(body: unknown): Delivery {
    const draft = compilePatch(this.store, body);
    return submit(this.store, draft, authorOf(draft, 'test'), 'policy');
  }

  /** Applies a patch as an operator would, and returns its history id. */
  apply(body: unknown): string {
    return submit(this.store, compilePatch(this.store, body), OPERATOR, 'apply').history_id ?? '';
  }

  errors(body: unknown): string[] {
    return failureOf(() => this.propose(body)).details?.errors ?? [];
  }

  view(id: string): Proposal {
    return viewProposal(this.store, id);
  }

  edit(id: string, change: string, edit: ChangeEdit): Proposal {
    editChange(this.store, id, change, edit);
    return this.view(id);
  }

  approve(id: string): string {
    return approve(this.store, id, this.view(id), REVIEWER) ?? '';
  }

  reject(id: string, reason?: string): void {
    reject(this.store, id, reason);
  }

  undo(historyId: string, options?: UndoOptions): HistoryEntry {
    return viewEntry(this.store, undo(this.store, historyId, REVIEWER, options));
  }

  queue(): string[] {
    return listProposals(this.store, 'pending', { limit: -1 }).items.map(({ id }) => id);
  }

  /** The texts of a subject's facts, sorted. */
  facts(status: FactStatus = 'active', subject_peer_id = 'ada'): string[] {
    const { items } = listFacts(this.store, { subject_peer_id, status }, { limit: -1 });
    return items.map(({ content }) => content).sort();
  }

  card(pair = PAIR): string[] {
    return cardLines(this.store, pair);
  }

  context(turn?: ContextRequest, pair = PAIR): string {
    return buildContext(this.store, pair, turn).text;
  }

  /** Every row of hermes-local-memory's tables, and every date and pin, in no particular order of storage. */
  rows(): Record<string, string[]> {
    const rowsOf = (table: string): string[] =>
      this.other
        .prepare(`SELECT * FROM ${table}`)
        .all()
        .map((row) => JSON.stringify(row))
        .sort();
    return Object.fromEntries(MEMORY_TABLES.map((table) => [table, rowsOf(table)]));
  }
}
