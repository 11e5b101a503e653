import { execFileSync } from 'node:child_process';
import { mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import Database from 'better-sqlite3';
import { onTestFinished } from 'vitest';
import type { ImportLists, ImportPreview, ImportResult } from '../../../shared/schemas/imports.ts';
import { type Ran, runCommand } from '../command.ts';
import { scratchHome } from '../junk-imports.ts';

export const jsonLines = (records: object[]): string => records.map((record) => JSON.stringify(record)).join('\n');

/** A memory as AgentMemoryOS stores it. Its id is its text. */
export function amosMemory(content: string, more: object = {}, visibility: string[] = []): object {
  const row = { id: content, owner: 'default', scope: 'user', type: 'fact', content, source: '{}', pinned: 0 };
  return { kind: 'memory', ...row, visibility: JSON.stringify(visibility), expires_at: null, ...more };
}

export const amosBundle = (records: object[]): string => jsonLines([{ kind: 'bundle', version: 3 }, ...records]);

/** A user's home folder with other programs' files in it, and the command line on a store there. */
export class Home {
  readonly folder = realpathSync(scratchHome());
  readonly db: string;

  constructor(db?: string) {
    this.db = db ?? join(this.folder, 'memdesk', 'store.sqlite');
  }

  write(name: string, content: string | Uint8Array): string {
    const path = join(this.folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
    return path;
  }

  repository(name: string): string {
    const folder = join(this.folder, name);
    execFileSync('git', ['init', '--quiet', folder]);
    return folder;
  }

  /** An early AgentMemoryOS store that is still open, so its rows are only in its WAL. */
  amosStore(contents: string[]): string {
    const path = this.write('.agent-memory/memories.db', '');
    const db = new Database(path);
    onTestFinished(() => void db.close());
    db.pragma('journal_mode = WAL');
    db.exec('CREATE TABLE memories (id, owner, scope, type, content)');
    for (const content of contents)
      db.prepare(`INSERT INTO memories VALUES (?, 'default', 'user', 'fact', ?)`).run(content, content);
    return path;
  }

  run(...args: string[]): Promise<Ran> {
    return runCommand(this.db, ...args);
  }

  async json<Result>(...args: string[]): Promise<Result> {
    const { code, stdout, stderr } = await this.run(...args, '--json');
    if (code !== 0) throw new Error(stdout + stderr);
    return JSON.parse(stdout) as Result;
  }

  plan(...args: string[]): Promise<ImportPreview & ImportLists> {
    return this.json('import', ...args, '--dry-run');
  }

  import(...args: string[]): Promise<ImportResult> {
    return this.json('import', ...args, '--apply');
  }

  /** What an agent is told when it talks to whoever sits at the terminal. */
  async told(agent: string): Promise<string> {
    const { stdout, stderr } = await this.run('context', '--peer', 'cli:default', '--observer', agent, '--prompt');
    return stdout + stderr;
  }
}
