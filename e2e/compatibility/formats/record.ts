// `npm run record:format`: writes the fixture of the current format. Those of earlier formats stay as they are.
import { existsSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import Database from 'better-sqlite3';
import { dumpStore, rowsAsSql, storedColumns } from '../../../server/testing/sql-dump.ts';
import { BUILT_CLI, buildIfStale } from '../../setup/build.js';
import { ROOT } from '../../setup/commands.js';
import { createSandbox } from '../../support/sandbox.ts';
import { writeWithMemdesk, writeWithPython } from './stories.ts';

const sandbox = createSandbox(realpathSync(mkdtempSync(join(tmpdir(), 'memdesk-format-'))));
const fixtureOf = (format: unknown): string => join(ROOT, `server/store/fixtures/format-${String(format)}.sql`);

function record(path: string, writer: string): void {
  const db = new Database(path, { readonly: true });
  const fixture = fixtureOf(db.pragma('user_version', { simple: true }));
  const dump = dumpStore(db).replaceAll(sandbox.folder, '/home/ada');
  writeFileSync(fixture, `-- Written by ${writer}, and recorded by "npm run record:format". Do not edit.\n${dump}`);
  const empty = [...storedColumns(db)].filter(([table, columns]) => rowsAsSql(db, table, columns).length === 0);
  db.close();
  console.log(`Wrote ${fixture}. Tables with no rows: ${empty.map(([table]) => table).join(', ') || 'none'}.`);
}

try {
  if (!process.env.MEMDESK_BIN) buildIfStale();
  if (!existsSync(fixtureOf(0))) record(await writeWithPython(sandbox), 'hermes-local-memory');
  record(await writeWithMemdesk(sandbox, resolve(process.env.MEMDESK_BIN || BUILT_CLI)), 'Memdesk');
} finally {
  rmSync(sandbox.folder, { recursive: true, force: true });
}
