import { copyFileSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from '@playwright/test';
import Database from 'better-sqlite3';
import { HermesHistory } from '../../server/testing/hermes-home.ts';
import { loadDump } from '../../server/testing/sql-dump.ts';
import { Random } from '../bench/generator/random.ts';
import { ROOT } from '../setup/commands.js';
import { test as base } from '../support/fixtures.ts';
import { consolidation, HOUSEHOLD } from '../support/household.ts';
import { killAfter, type Work } from './kill.ts';
import { IS_LONG, SEED } from './run-size.ts';
import { numbered, stored } from './stored.ts';

const KILLS = IS_LONG ? 40 : 3;
const HUNG_MS = 80_000;

interface Trial extends Work {
  /** Each kill gets a copy of this store. */
  from: string;
  /** Looks at what a killed run left. Returns a few words for that, which are tallied. */
  afterKill(db: string, stdout: string): string;
  /** What must be the same whether the work ran once, or was killed and run again. */
  outcome(db: string): unknown;
  /** Whether running it again would be refused, since it is done. */
  isDone?(db: string): boolean;
}

const backupsBeside = (db: string): string[] =>
  readdirSync(dirname(db))
    .filter((name) => /\.(bak|db)$/.test(name))
    .map((name) => join(dirname(db), name));

const test = base.extend<{ prepared: string; survivesKills: (trial: Trial) => Promise<void> }>({
  prepared: async ({ python, memdesk }, provide) => {
    const db = await python.writeStore(HOUSEHOLD);
    await memdesk.output(['index', '--db', db]);
    await provide(db);
  },

  survivesKills: ({ sandbox, memdesk }, provide, { title }) =>
    provide(async (trial) => {
      const freshCopy = (): string => {
        const db = join(mkdtempSync(join(sandbox.folder, 'trial-')), 'store.sqlite');
        copyFileSync(trial.from, db);
        return db;
      };
      const undisturbed = freshCopy();
      const whole = await killAfter(sandbox, undisturbed, trial, HUNG_MS);
      expect(whole.killedWhile).toBeNull();
      let spanMs = whole.workedMs;
      const expected = trial.outcome(undisturbed);

      const random = new Random(SEED);
      const kills: string[] = [];
      const hitAWrite = (): boolean => kills.some((kill) => kill.startsWith('holding the write lock'));
      for (let tries = 0; (kills.length < KILLS || !hitAWrite()) && tries < KILLS * 2 + 20; tries++) {
        const db = freshCopy();
        // One kill in each equal part of the work, and then in a write if none has hit one.
        const share = ((kills.length % KILLS) + random.fraction()) / KILLS;
        const ending = await killAfter(sandbox, db, trial, kills.length < KILLS ? share * spanMs : null);
        if (!ending.killedWhile) {
          spanMs = ending.workedMs;
          continue;
        }
        await test.step(`seed ${SEED}, ${Math.round(share * 100)}% in, ${ending.killedWhile}`, async () => {
          await memdesk.output(['doctor', '--db', db]);
          kills.push(`${ending.killedWhile}, ${trial.afterKill(db, ending.stdout)}`);
          if (!trial.isDone?.(db)) await memdesk.output([...trial.args, '--db', db], { input: trial.input });
          expect(trial.outcome(db)).toEqual(expected);
          expect(readdirSync(dirname(db)).filter((name) => /partial|preparing/.test(name))).toEqual([]);
          for (const copy of backupsBeside(db)) expect(stored(copy, 'PRAGMA quick_check')).toEqual(['ok']);
        });
        rmSync(dirname(db), { recursive: true });
      }

      const tally = [...new Set(kills)].map((kind) => `${kills.filter((kill) => kill === kind).length} ${kind}`);
      console.log(`${title} (seed ${SEED}). Kills: ${tally.join('; ')}.`);
      expect(kills.length).toBeGreaterThanOrEqual(KILLS);
      expect(hitAWrite()).toBe(true);
    }),
});

test.skip(process.platform === 'win32', 'A kill is aimed with SIGSTOP, which Windows lacks.');
test.setTimeout((IS_LONG ? 30 : 3) * 60_000);

const messagesOf = (db: string): string[] =>
  stored(db, 'SELECT json_array(session_id, peer_id, role, content) FROM messages ORDER BY id');

const memoryOf = (db: string): string =>
  JSON.stringify([
    stored(db, 'SELECT json_array(content, status) FROM facts ORDER BY content'),
    stored(db, 'SELECT content_json FROM cards'),
    stored(db, 'SELECT json_array(id, kind, undone_by, incomplete) FROM desk_history ORDER BY seq'),
    stored(db, 'SELECT count(*) FROM desk_edits'),
  ]);

const LARGE_PATCH = consolidation({
  new_facts: numbered(300, 'Noor mixed glaze').map((content) => ({ content, evidence_message_ids: [2] })),
  retract_fact_ids: ['home'],
  card_replace: ['Mixes glazes'],
});

/** For work that is one transaction. A store that differs from `from` must already be the final one. */
function allOrNothing(from: string): Omit<Trial, 'args'> {
  const before = memoryOf(from);
  const isDone = (db: string): boolean => memoryOf(db) !== before;
  return {
    from,
    isDone,
    outcome: memoryOf,
    afterKill(db, stdout) {
      if (stdout !== '') expect(isDone(db), 'What was acknowledged is stored').toBe(true);
      return isDone(db) ? 'all stored' : 'nothing stored';
    },
  };
}

test('a killed bridge keeps every turn that it acknowledged, and never half of one', async ({
  prepared,
  survivesKills,
}) => {
  const conversation = { session_id: 'later', agent: 'pip', user_peer: 'noor' };
  const turns = numbered(40, 'Turn').map((user, id) => ({ id, turn_id: user, user, assistant: `Reply to ${user}` }));
  const spoken = turns.flatMap(({ user, assistant }) => [user, assistant]);
  await survivesKills({
    from: prepared,
    args: ['bridge'],
    input: turns
      .map((turn) => `${JSON.stringify({ method: 'capture', conversation, deadline_ms: 60_000, ...turn })}\n`)
      .join(''),
    outcome: messagesOf,
    afterKill(db, stdout) {
      const kept = stored(db, `SELECT content FROM messages WHERE session_id = 'later' ORDER BY id`);
      const keptTurns = Math.ceil(kept.length / 2);
      expect(kept).toEqual(spoken.slice(0, keptTurns * 2));
      expect(keptTurns).toBeGreaterThanOrEqual(stdout.match(/"message_ids"/g)?.length ?? 0);
      return keptTurns === turns.length ? 'all stored' : 'turns left to send again';
    },
  });
});

test('a killed apply stores all of its patch or none', async ({ prepared, sandbox, survivesKills }) => {
  const args = ['apply-patch', sandbox.write('patch.json', LARGE_PATCH), '--apply'];
  await survivesKills({ args, ...allOrNothing(prepared) });
});

test('a killed undo takes back all of its entry or none', async ({ prepared, sandbox, memdesk, survivesKills }) => {
  await memdesk.output(['apply-patch', sandbox.write('patch.json', LARGE_PATCH), '--apply', '--db', prepared]);
  await survivesKills({ args: ['undo', 'h1'], ...allOrNothing(prepared) });
});

test('a killed import is marked incomplete, and a rerun completes it', async ({ prepared, sandbox, survivesKills }) => {
  const home = join(sandbox.folder, 'hermes');
  const history = new HermesHistory(home);
  const lines = numbered(250, 'question').flatMap((line) => [line, `>Answer to ${line}`]);
  const sessions = numbered(5, 'session');
  history.db.transaction(() => sessions.forEach((id) => history.session(id).say(id, lines)))();
  history.db.close();
  const before = messagesOf(prepared).length;
  const imported = (db: string): number => messagesOf(db).length - before;
  await survivesKills({
    from: prepared,
    args: ['import', 'hermes-sessions', '--hermes-home', home, '--apply'],
    outcome: (db) => ({
      messages: messagesOf(db),
      history: stored(db, 'SELECT json_array(kind, incomplete) FROM desk_history'),
      undoable: stored(db, 'SELECT sum(to_id - from_id + 1) FROM desk_imported_messages'),
    }),
    afterKill(db, stdout) {
      const [incomplete] = stored<number>(db, `SELECT incomplete FROM desk_history WHERE kind = 'import'`);
      if (stdout !== '') expect(incomplete).toBe(0);
      if (incomplete === 1) return 'incomplete';
      expect(imported(db)).toBe(incomplete === 0 ? sessions.length * lines.length : 0);
      return incomplete === 0 ? 'all stored' : 'nothing stored';
    },
  });
});

test('a killed migration changes no row, and the next one finishes it', async ({ python, survivesKills }) => {
  const from = await python.writeStore(HOUSEHOLD);
  new Database(from)
    .exec(`WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 5000)
      INSERT INTO messages (session_id, peer_id, role, content)
      SELECT 'chat', 'noor', 'user', 'Glaze ' || n || printf('%300s', 'fired') FROM numbers`)
    .close();
  const rowsOf = (db: string): string =>
    JSON.stringify([messagesOf(db), stored(db, 'SELECT content FROM facts UNION ALL SELECT content_json FROM cards')]);
  const before = rowsOf(from);
  await survivesKills({
    from,
    args: ['bridge', '--prepare', '--json'],
    outcome: (db) => ({
      isUnchanged: rowsOf(db) === before,
      isBackedUp: backupsBeside(db).some((backup) => rowsOf(backup) === before),
      format: stored(db, 'PRAGMA user_version'),
      schema: stored(db, 'SELECT sql FROM sqlite_master ORDER BY name'),
    }),
    afterKill(db, stdout) {
      expect(rowsOf(db) === before, 'Every row is as it was').toBe(true);
      if (stored<number>(db, 'PRAGMA user_version')[0] !== 0) return 'migrated';
      expect(stdout).toBe('');
      expect(stored(db, `SELECT name FROM sqlite_master WHERE type != 'index' AND name GLOB 'desk_*'`)).toEqual([]);
      return 'not migrated';
    },
  });
});

test('a killed migration of format 1 changes no row, and the Python package writes to the migrated store', async ({
  sandbox,
  python,
  memdesk,
  survivesKills,
}) => {
  const from = join(sandbox.folder, 'format-1.sqlite');
  loadDump(readFileSync(join(ROOT, 'server/store/fixtures/format-1-drafts.sql'), 'utf8'), from);
  const rowsOf = (db: string): unknown =>
    stored(db, 'SELECT change_json FROM desk_changes UNION ALL SELECT after_json FROM desk_edits');
  const before = rowsOf(from);
  await survivesKills({
    from,
    args: ['bridge', '--prepare', '--json'],
    outcome: (db) => [
      rowsOf(db),
      stored(db, 'PRAGMA user_version'),
      stored(db, 'SELECT sql FROM sqlite_master ORDER BY name'),
    ],
    afterKill(db) {
      expect(rowsOf(db)).toEqual(before);
      const [format] = stored<number>(db, 'PRAGMA user_version');
      expect(stored(db, `SELECT 1 FROM sqlite_master WHERE name = 'desk_check_results'`).length > 0).toBe(format !== 1);
      return `format ${format}`;
    },
  });

  await memdesk.output(['index', '--db', from]);
  const late = { id: 'late', subject_peer_id: 'ada', observer_peer_id: 'sage', content: 'Ada skis tomorrow' };
  await python.writeStore({ facts: [{ ...late, status: 'active' }] }, from);
  expect(stored(from, 'PRAGMA user_version')).not.toEqual([1]);
  expect(await memdesk.json(['review', 'list', '--db', from])).toMatchObject([
    { id: 'p4' },
    { id: 'p6', write_count: 1 },
  ]);
});
