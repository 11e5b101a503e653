import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';

type Columns = Record<string, string | number | null>;

export function writeMemoryFile(home: string, name: string, content: string | Uint8Array): void {
  mkdirSync(join(home, 'memories'), { recursive: true });
  writeFileSync(join(home, 'memories', name), content);
}

/** A `state.db` that is kept open, as by a running Hermes, so its rows are still in the WAL. */
export class HermesHistory {
  readonly db: Database.Database;
  private clock = Date.parse('2024-06-01T08:00:00Z') / 1000;

  constructor(home: string) {
    mkdirSync(home, { recursive: true });
    this.db = new Database(join(home, 'state.db'));
    this.db.exec(`
      PRAGMA journal_mode = WAL;
      PRAGMA synchronous = OFF;
      CREATE TABLE sessions (id TEXT PRIMARY KEY, source TEXT, user_id TEXT, parent_session_id TEXT, started_at REAL,
        end_reason TEXT, title TEXT, model_config TEXT, session_key TEXT, chat_id TEXT, chat_type TEXT);
      CREATE TABLE messages (id INTEGER PRIMARY KEY AUTOINCREMENT, session_id TEXT, role TEXT, content TEXT,
        timestamp REAL, active INTEGER DEFAULT 1, compacted INTEGER DEFAULT 0)`);
  }

  session(id: string, columns: Columns = {}): this {
    return this.insert('sessions', { id, source: 'cli', started_at: this.clock, ...columns });
  }

  /** A minute apart. A text that starts with `>` is the assistant's. */
  say(session_id: string, texts: string[], columns: Columns = {}): this {
    for (const text of texts) {
      const role = text.startsWith('>') ? 'assistant' : 'user';
      this.clock += 60;
      this.insert('messages', { session_id, role, content: text.replace(/^>/, ''), timestamp: this.clock, ...columns });
    }
    return this;
  }

  private insert(table: string, row: Columns): this {
    const names = Object.keys(row);
    this.db.prepare(`INSERT INTO ${table} (${names.join()}) VALUES (@${names.join(', @')})`).run(row);
    return this;
  }
}
