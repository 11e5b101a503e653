import { existsSync } from 'node:fs';
import Database from 'better-sqlite3';
import { MemdeskError, messageOf } from '../../../shared/errors.ts';
import { parseStored } from '../../../shared/text/parse-stored.ts';
import { isObject } from '../../../shared/text/read-json.ts';

/** Hermes adds columns as it grows, so an older file lacks the optional ones. Times are Unix seconds. */
export interface SessionRow {
  id: string;
  source: string;
  started_at: number;
  user_id: string | null;
  parent_session_id: string | null;
  end_reason: string | null;
  title: string | null;
  model_config: string | null;
  session_key: string | null;
  chat_id: string | null;
  chat_type: string | null;
  display_name: string | null;
  origin_json: string | null;
}

export interface MessageRow {
  id: number;
  role: 'user' | 'assistant';
  content: string | null;
  timestamp: number;
  /** 1 for history that compression has archived. */
  compacted: number | null;
}

const SESSION_COLUMNS: (keyof SessionRow)[] = [
  'id',
  'source',
  'started_at',
  'user_id',
  'parent_session_id',
  'end_reason',
  'title',
  'model_config',
  'session_key',
  'chat_id',
  'chat_type',
  'display_name',
  'origin_json',
];

const STRUCTURED = '\0json:';

export function objectIn(json: string | null): Record<string, unknown> {
  const value = parseStored(json ?? '');
  return isObject(value) ? value : {};
}

/** Content that is a list of parts becomes the text that Hermes gives a memory provider for it. */
export function textOf({ content }: MessageRow): string {
  if (!content?.startsWith(STRUCTURED)) return content ?? '';
  const parts = [parseStored(content.slice(STRUCTURED.length))].flat();
  const texts = parts.map((part) => (isObject(part) ? part.text : part)).filter((text) => typeof text === 'string');
  const images = parts.filter(
    (part) => isObject(part) && typeof part.type === 'string' && part.type.includes('image'),
  ).length;
  return `${images > 0 ? `[${images} image${images === 1 ? '' : 's'}] ` : ''}${texts.join('\n')}`;
}

/** Hermes' `state.db`, read-only. No read outlasts a session's rows, so a running Hermes can still checkpoint. */
export class StateDb {
  private readonly db: Database.Database;
  private readonly messageQuery: Database.Statement<[string], MessageRow>;

  constructor(private readonly path: string) {
    if (!existsSync(path))
      throw new MemdeskError(
        'invalid',
        `There is no Hermes history at ${path}. Name the home with --hermes-home, or the file with --source-db.`,
      );
    this.db = this.reading(() => new Database(path, { readonly: true, fileMustExist: true }));
    try {
      this.messageQuery = this.reading(() => this.prepareMessageQuery());
    } catch (error) {
      this.close();
      throw error;
    }
  }

  /** Oldest first, which puts a session after its parent. */
  sessions(): SessionRow[] {
    return this.reading(() => {
      const present = this.columnsOf('sessions');
      // SQLite lets any column hold any type.
      const typed = (name: string): string =>
        name === 'started_at' ? name : `CAST(${name === 'source' ? "ifnull(source, 'unknown')" : name} AS TEXT)`;
      const columns = SESSION_COLUMNS.map((name) => `${present.has(name) ? typed(name) : 'NULL'} AS ${name}`);
      const sql = `SELECT ${columns.join()} FROM sessions WHERE id IS NOT NULL ORDER BY started_at, rowid`;
      return this.db.prepare<[], SessionRow>(sql).all();
    });
  }

  /** The session's turns in order, one row in memory at a time, without those that were undone or hidden. */
  mapMessages<Result>(sessionId: string, read: (row: MessageRow) => Result): Result[] {
    return this.reading(() => Array.from(this.messageQuery.iterate(sessionId), read));
  }

  /** The first message in the user's role. Nothing after it is read. */
  opening(sessionId: string): MessageRow | undefined {
    return this.reading(() => {
      for (const row of this.messageQuery.iterate(sessionId)) if (row.role === 'user') return row;
      return undefined;
    });
  }

  close(): void {
    this.db.close();
  }

  private columnsOf(table: string): Set<string> {
    return new Set(this.db.prepare<[string], string>('SELECT name FROM pragma_table_info(?)').pluck().all(table));
  }

  private prepareMessageQuery(): Database.Statement<[string], MessageRow> {
    const present = this.columnsOf('messages');
    if (!present.has('timestamp') || !this.columnsOf('sessions').has('started_at'))
      throw new MemdeskError(
        'invalid',
        `${this.path} does not hold Hermes' sessions and messages. Point --source-db at a state.db.`,
      );
    const column = (name: string, otherwise: string): string => (present.has(name) ? name : otherwise);
    return this.db.prepare(
      `SELECT id, role, CAST(content AS TEXT) AS content, timestamp, ${column('compacted', '0')} AS compacted
       FROM messages WHERE session_id = ? AND role IN ('user', 'assistant')
         AND (${column('active', '1')} IS NOT 0 OR ${column('compacted', '0')})
         AND ${column('display_kind', 'NULL')} IS NOT 'hidden'
       ORDER BY id`,
    );
  }

  private reading<Result>(read: () => Result): Result {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof Database.SqliteError)) throw error;
      throw new MemdeskError(
        'invalid',
        `Cannot read ${this.path} as Hermes' history (${messageOf(error)}). Check the path, and the permissions of the file and its folder.`,
      );
    }
  }
}
