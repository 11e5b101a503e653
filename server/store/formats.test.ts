import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { describe, expect, onTestFinished, test } from 'vitest';
import { buildContext } from '../recall/context/context.ts';
import { REVIEWER } from '../review/draft.ts';
import { undo } from '../review/history/undo.ts';
import { viewEntry } from '../review/history/views.ts';
import { approve } from '../review/proposals/decide.ts';
import { listProposals } from '../review/proposals/list.ts';
import { viewProposal } from '../review/proposals/views.ts';
import { apiOf } from '../testing/api.ts';
import { PAIR, scratchFolder } from '../testing/desk.ts';
import { definitions, loadDump, rowsAsSql, storedColumns } from '../testing/sql-dump.ts';
import { createStore, openForReading, openForWriting, openToRehearse } from './connection/open.ts';
import { FORMAT, formatOf } from './migrate.ts';
import type { Store } from './store.ts';

const FOLDER = join(import.meta.dirname, 'fixtures');
const FIXTURES = readdirSync(FOLDER);
/** A new analysis of text empties or queues these. */
const REBUILT = /^desk_(?:changed|indexed_messages|message_terms)/;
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
  expect(FIXTURES, 'Run "npm run record:format"').toEqual(expect.arrayContaining(expected));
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
    expect(fixture).toMatch(new RegExp(`^format-${formatOf(original)}\\b`));
    const store = closedAfterwards(await open(restored(fixture)));

    for (const [table, columns] of storedColumns(original)) {
      if (store.format !== formatOf(original) && REBUILT.test(table)) continue;
      // A migration may start the counter of a table that it adds.
      const isKnown = (row: string): boolean =>
        table !== 'sqlite_sequence' ||
        (storedColumns(original).has(row.split("'")[1] ?? '') && !row.includes('desk_changed'));
      const rowsOf = (db: Database.Database): string[] => rowsAsSql(db, table, columns).filter(isKnown).sort();
      expect(rowsOf(store.db), table).toEqual(rowsOf(original));
    }
    expect(store.column('PRAGMA integrity_check')).toEqual(['ok']);
    expect(buildContext(store, PAIR).text).toContain('Ada lives in Turku');
    for (const id of store.column<string>('SELECT id FROM desk_proposals')) expect(viewProposal(store, id).id).toBe(id);
    for (const id of store.column<string>('SELECT id FROM desk_history')) expect(viewEntry(store, id).id).toBe(id);
  });

  test('is listed, searched and read as of a date without a migration', async () => {
    const path = restored(fixture);
    const bytes = readFileSync(path);
    const call = await apiOf(closedAfterwards(openForReading(path)));
    for (const read of ['facts?sort=uses', 'search?q=Turku', 'context?peer=ada&observer=sage&query=Turku']) {
      const answers = [];
      for (const time of ['', '&as_of=2999-01-01', '&as_of=2001-01-01']) {
        const answer = await call('GET', `/api/${read}${time}`);
        // A context also lists what it left out.
        const told = answer.json<{ text?: string }>().text ?? answer.body;
        answers.push(answer.statusCode === 200 ? told.includes('Ada lives in Turku') : answer.body);
      }
      expect(answers, read).toEqual([true, true, false]);
    }
    expect(readFileSync(path).equals(bytes)).toBe(true);
  });

  test('migrates to all that a new store has of its own', async () => {
    const ours = (db: Database.Database): string[] => schemaOf(db).filter((sql) => sql.includes(' desk_'));
    const store = closedAfterwards(await openForWriting(restored(fixture)));
    expect(store.format).toBe(FORMAT);
    expect(ours(store.db)).toEqual(ours(freshStore()));
  });
});

describe('a store of format 1 with a draft', () => {
  const FIXTURE = 'format-1-drafts.sql';
  const queueOf = (store: Store): unknown => listProposals(store, 'pending', { limit: -1 }).items;
  const draft = { id: 'p6', revision: 3, accepted_count: 2, flag_count: 3 };

  test('lists and previews its queue without a migration, and has the same queue after one', async () => {
    const path = restored(FIXTURE);
    const bytes = readFileSync(path);
    const reader = closedAfterwards(openForReading(path));
    const queue = queueOf(reader);
    expect(queue).toMatchObject([{ id: 'p4' }, draft]);
    const rehearser = closedAfterwards(openToRehearse(reader) ?? reader);
    expect(viewProposal(rehearser, draft.id).context?.[0]?.after).toContain('Ada knits socks');
    expect(readFileSync(path).equals(bytes)).toBe(true);

    expect(queueOf(closedAfterwards(await openForWriting(path)))).toEqual(queue);
  });

  test('applies the draft as it was left, and undoes each of its old entries', async () => {
    const store = closedAfterwards(await openForWriting(restored(FIXTURE)));
    const facts = (): string[] => store.column<string>('SELECT content FROM facts ORDER BY content');
    approve(store, draft.id, viewProposal(store, draft.id), REVIEWER);
    expect(facts().filter((fact) => /knits|skis|bakes/.test(fact))).toEqual(['Ada knits socks', 'Ada skis tomorrow']);

    const undoable = `SELECT id FROM desk_history WHERE kind NOT IN ('undo', 'forget') AND undone_by IS NULL ORDER BY seq DESC`;
    const entries = store.column<string>(undoable);
    expect(entries.length).toBeGreaterThan(10);
    for (const id of entries) undo(store, id, REVIEWER);
    expect([facts(), store.column(undoable)]).toEqual([[], []]);
  });
});
