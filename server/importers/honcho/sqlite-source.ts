import { statSync } from 'node:fs';
import Database from 'better-sqlite3';
import { MemdeskError } from '../../../shared/errors.ts';
import type { ImportLists } from '../../../shared/schemas/imports.ts';
import { parseStored } from '../../../shared/text/parse-stored.ts';
import { isObject } from '../../../shared/text/read-json.ts';
import { plural, quoted } from '../../../shared/text/text.ts';
import { expandPath } from '../../store/connection/location.ts';
import type { ImportSource, Report } from '../source.ts';
import { parseIdentityMap } from './identity-map.ts';
import { cardLinesSchema, type Named, UNKNOWN } from './records.ts';
import { type Origin, Translation } from './translation.ts';

export interface HonchoSqliteOptions {
  sourceDb: string;
  workspace?: string;
  /** Parsed JSON, not yet checked. */
  identityMap?: unknown;
}

type Row = Record<string, string | number | Buffer | null | undefined>;

/** The columns that each table must have, beside `workspace_name`, and the order in which it is read. */
const TABLES = {
  peers: { columns: 'name', order: 'name COLLATE NOCASE, name' },
  sessions: { columns: 'name', order: 'name COLLATE NOCASE, name' },
  session_peers: { columns: 'session_name, peer_name', order: 'session_name COLLATE NOCASE, peer_name COLLATE NOCASE' },
  messages: { columns: 'id, session_name, peer_name, content', order: 'id' },
  documents: { columns: 'id, content', order: 'id' },
};
type RowsOf = (table: keyof typeof TABLES) => Iterable<Row>;

const ROWS_PER_BATCH = 500;

function textIn(value: Row[string]): string {
  return value?.toString() ?? '';
}

function objectIn(value: Row[string]): Record<string, unknown> {
  const json = parseStored(textIn(value));
  return isObject(json) ? json : {};
}

function nameIn(...values: unknown[]): string | undefined {
  return values.find((value): value is string => typeof value === 'string' && value !== '');
}

function namedIn(row: Row): Named {
  return { id: textIn(row.name) || UNKNOWN, metadata: objectIn(row.metadata), created_at: textIn(row.created_at) };
}

/** Checks every table before any row is read, so that a file of another kind fails before the store is touched. */
function tablesOf(db: Database.Database, workspace: string, report: Report): RowsOf {
  const present = db.prepare<[], string>(`SELECT name FROM sqlite_master WHERE type = 'table'`).pluck().all();
  const workspaces = new Set<string>();
  for (const [table, { columns }] of Object.entries(TABLES)) {
    if (present.includes(table)) {
      db.prepare(`SELECT ${columns} FROM ${table}`);
      for (const name of db.prepare<[], string>(`SELECT DISTINCT workspace_name FROM ${table}`).pluck().all())
        workspaces.add(String(name));
    } else {
      report.warn(
        `source table missing: ${table}${table === 'documents' ? '; no candidate facts will be planned' : ''}`,
      );
    }
  }
  if (!workspaces.has(workspace)) {
    const others = [...workspaces].slice(0, 10).map(quoted).join(', ');
    throw new MemdeskError(
      'invalid',
      others
        ? `${db.name} has no workspace ${quoted(workspace)}. Choose among ${others}.`
        : `${db.name} holds nothing from Honcho. Check the path.`,
    );
  }
  return (table) =>
    present.includes(table)
      ? db
          .prepare<[string], Row>(`SELECT * FROM ${table} WHERE workspace_name = ? ORDER BY ${TABLES[table].order}`)
          .iterate(workspace)
      : [];
}

/** A peer's cards are in its internal metadata: `peer_card` about itself, and `<name>_peer_card` about another. */
function addPeers(rows: Translation, peers: Row[]): void {
  const internals = peers.map((row) => {
    const [peer, internal] = [namedIn(row), objectIn(row.internal_metadata)];
    rows.peer(peer, { honcho_internal_metadata: internal });
    return { observer: peer.id, internal };
  });
  for (const { observer, internal } of internals) {
    const linesAt = (key: string): string[] => cardLinesSchema.catch([]).parse(internal[key]);
    rows.card(observer, observer, linesAt('peer_card'), 'honcho-peer-card');
    for (const key of Object.keys(internal)) {
      const target = /^(.+)_peer_card$/.exec(key)?.[1];
      if (target) rows.card(observer, target, linesAt(key), 'honcho-observer-card');
    }
  }
}

function addMessage(rows: Translation, row: Row): void {
  rows.message(textIn(row.session_name) || UNKNOWN, {
    id: textIn(row.id),
    content: textIn(row.content),
    peer_name: textIn(row.peer_name),
    metadata: objectIn(row.metadata),
    created_at: textIn(row.created_at),
  });
}

function addDocument(rows: Translation, row: Row): void {
  if (row.deleted_at) return;
  const metadata = objectIn(row.metadata);
  rows.candidate({
    id: `honcho-doc-${textIn(row.id)}`,
    observed: nameIn(metadata.observed, row.observed) ?? UNKNOWN,
    observer: nameIn(metadata.observer, row.observer) ?? UNKNOWN,
    kind: nameIn(metadata.type) ?? 'observation',
    source: 'honcho-document',
    content: textIn(row.content),
    session: textIn(row.session_name),
    created_at: textIn(row.created_at),
    metadata: { honcho_document_id: row.id, honcho_metadata: metadata },
  });
}

function* readTables(rowsOf: RowsOf, rows: Translation, report: Report): Generator<ImportLists> {
  addPeers(rows, [...rowsOf('peers')]);
  const lastMessageAt = new Map<string, string>();
  for (const row of rowsOf('messages')) lastMessageAt.set(textIn(row.session_name), textIn(row.created_at));
  for (const session of [...rowsOf('sessions')].map(namedIn)) rows.session(session, lastMessageAt.get(session.id));
  for (const row of rowsOf('session_peers'))
    rows.member(textIn(row.session_name) || UNKNOWN, textIn(row.peer_name) || UNKNOWN, textIn(row.left_at));

  let count = 0;
  for (const table of ['messages', 'documents'] as const) {
    for (const row of rowsOf(table)) {
      (table === 'messages' ? addMessage : addDocument)(rows, row);
      count += 1;
      if (count % ROWS_PER_BATCH > 0) continue;
      report.progress(`${plural(count, 'row')} so far`);
      yield rows.take();
    }
  }
  yield rows.finish();
}

/** A workspace in a SQLite copy of Honcho's tables. */
export function honchoSqliteSource({ sourceDb, workspace = 'hermes', identityMap }: HonchoSqliteOptions): ImportSource {
  const path = expandPath(sourceDb);
  const origin: Origin = { source: 'honcho', workspace, identities: parseIdentityMap(identityMap) };
  return {
    description: { kind: 'honcho-sqlite', db_path: path, workspace },
    title: `Import from Honcho workspace ${workspace} in ${path}`,
    *read(report, store) {
      if (!statSync(path, { throwIfNoEntry: false })?.isFile())
        throw new MemdeskError('invalid', `There is no file at ${path}. Check the path.`);
      let db: Database.Database | undefined;
      try {
        db = new Database(path, { readonly: true });
        yield* readTables(tablesOf(db, workspace, report), new Translation(origin, report, store), report);
      } catch (error) {
        if (!(error instanceof Database.SqliteError)) throw error;
        throw new MemdeskError(
          'invalid',
          `Cannot read ${path} as a SQLite copy of Honcho's tables: ${error.message}. Check the path, or import from the running server with "memdesk import honcho-api".`,
        );
      } finally {
        db?.close();
      }
    },
  };
}
