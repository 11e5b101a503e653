import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { describe, expect, onTestFinished, test } from 'vitest';
import { buildContext } from '../recall/context/context.ts';
import { viewEntry } from '../review/history/views.ts';
import { viewProposal } from '../review/proposals/views.ts';
import { PAIR, scratchFolder } from '../testing/desk.ts';
import { definitions, loadDump, rowsAsSql, storedColumns } from '../testing/sql-dump.ts';
import { createStore, openForReading, openForWriting } from './connection/open.ts';
import { FORMAT, formatOf } from './migrate.ts';

const FOLDER = join(import.meta.dirname, 'fixtures');
const FIXTURES = readdirSync(FOLDER);
const fixtureOf = (format: number): string => `format-${format}.sql`;

function closedAfterwards<Connection extends { close(): unknown }>(connection: Connection): Connection {
  onTestFinished(() => void connection.close());
  return connection;
}

function restored(fixture: string): string {
  const path = join(scratchFolder(), 'store.sqlite');
  loadDump(readFileSync(join(FOLDER, fixture), 'utf8'), path);
  return path;
}

/** A checkout may have other line endings, and a comment is no part of a format. */
function schemaOf(db: Database.Database): string[] {
  return definitions(db, 'table', 'index', 'trigger', 'view').map((sql) => sql.replace(/(\s|--.*)+/g, ' '));
}

const freshStore = (): Database.Database => closedAfterwards(createStore(join(scratchFolder(), 'new.sqlite'))).db;

test('every format up to the current one has a fixture', () => {
  const expected = Array.from({ length: FORMAT + 1 }, (_, format) => fixtureOf(format));
  expect(new Set(FIXTURES), 'Run "npm run record:format"').toEqual(new Set(expected));
});

test("a new store has the schema of the current format's fixture", () => {
  const released = closedAfterwards(new Database(restored(fixtureOf(FORMAT))));
  const advice = 'A released migration is never edited: add the next one. Then run "npm run record:format"';
  expect(schemaOf(freshStore()), advice).toEqual(schemaOf(released));
});

describe.each(FIXTURES)('%s', (fixture) => {
  test.for([
    ['read', openForReading],
    ['write', openForWriting],
  ] as const)('opens to %s with every row, proposal and history entry', async ([, open]) => {
    const original = closedAfterwards(new Database(restored(fixture)));
    expect(fixtureOf(formatOf(original))).toBe(fixture);
    const store = closedAfterwards(await open(restored(fixture)));

    for (const [table, columns] of storedColumns(original)) {
      // A migration may start the counter of a table that it adds.
      const isKnown = (row: string): boolean =>
        table !== 'sqlite_sequence' || storedColumns(original).has(row.split("'")[1] ?? '');
      const rows = rowsAsSql(store.db, table, columns).filter(isKnown);
      expect(rows.sort(), table).toEqual(rowsAsSql(original, table, columns).sort());
    }
    expect(store.column('PRAGMA integrity_check')).toEqual(['ok']);
    expect(buildContext(store, PAIR).text).toContain('Ada lives in Turku');
    for (const id of store.column<string>('SELECT id FROM desk_proposals')) expect(viewProposal(store, id).id).toBe(id);
    for (const id of store.column<string>('SELECT id FROM desk_history')) expect(viewEntry(store, id).id).toBe(id);
  });

  test('migrates to all that a new store has of its own', async () => {
    const ours = (db: Database.Database): string[] => schemaOf(db).filter((sql) => sql.includes(' desk_'));
    const store = closedAfterwards(await openForWriting(restored(fixture)));
    expect(store.format).toBe(FORMAT);
    expect(ours(store.db)).toEqual(ours(freshStore()));
  });
});
