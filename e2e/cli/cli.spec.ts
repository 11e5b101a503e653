import { existsSync, mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import type { HistorySummary } from '../../shared/schemas/history.ts';
import type { Arrival, Proposal, ProposalSummary } from '../../shared/schemas/proposals.ts';
import { test } from '../support/fixtures.ts';
import { cardReview, consolidation, FOUR_FACTS, HOUSEHOLD } from '../support/household.ts';

type Proposed = { file: string; proposal?: Arrival; errors?: string[] }[];

test('a patch is proposed, read and undone from the command line', async ({ memdesk, python, serve }) => {
  const db = await python.writeStore(HOUSEHOLD);
  const [{ proposal } = {}] = await memdesk.json<Proposed>(['propose', '-', '--db', db], {
    input: JSON.stringify(FOUR_FACTS),
  });
  const id = proposal?.id ?? '';
  expect(await memdesk.json<ProposalSummary[]>(['--db', db, 'review', 'list'])).toMatchObject([
    { id, change_count: 4 },
  ]);

  const bytes = readFileSync(db);
  const shown = await memdesk.output(['review', 'show', id], { env: { MEMDESK_DB: db } });
  expect(shown).toMatch(/\+ Noor bakes rye bread\n {4}Noor, .*We keep two kilns[\s\S]*Effect on the prompt/);
  expect(shown).toMatch(/! .*three.*\n {4}Suggested: Noor keeps two kilns\n {4}Checked by rules\. Not run: meaning/);
  expect((await memdesk.json<Proposal>(['review', 'show', id, '--db', db])).context).toHaveLength(1);
  expect(readFileSync(db).equals(bytes)).toBe(true);

  await (await serve(db)).api('approve', { params: { id }, body: { revision: 1 } });
  const [entry] = await memdesk.json<HistorySummary[]>(['history', '--db', db]);
  expect(await memdesk.output(['undo', entry?.id ?? '', '--db', db])).toContain('- Noor bakes rye bread');
  expect(await python.json(['--db', db, 'facts'])).toHaveLength(1);
  expect(await memdesk.run(['undo', entry?.id ?? '', '--db', db])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('already undone'),
  });
});

test('a fact is dated, replaced, pinned and listed as of any day', async ({ memdesk, python }) => {
  const db = await python.writeStore(HOUSEHOLD);
  type Row = { id: string; content: string; history_id: string };
  const run = <Result = Row>(...args: string[]) => memdesk.json<Result>(['--db', db, ...args]);
  const add = (...args: string[]) => run('fact', 'add', '--peer', 'noor', '--observer', 'pip', ...args);
  const ids = async (...args: string[]) => (await run<Row[]>(...args)).map(({ id }) => id);

  await run('fact', 'edit', 'home', '--valid-from', '2020-01-01', '--pin');
  const moved = await add('Noor lives in Leiden', '--valid-from', '2023-4-1', '--replaces', 'home');
  expect(moved).toMatchObject({ valid_from: '2023-04-01', valid_until: null, pinned: true });
  const trip = await add('Noor lives on a boat', '--valid-from', '2023-07-01', '--valid-until', '2023-07-14');
  expect(trip).toMatchObject({ status: 'active', phase: 'ended' });

  expect(await ids('facts', '--as-of', '2023-03-31')).toEqual(['home']);
  expect(await ids('search', 'lives', '--as-of', '2023-03-31')).toEqual(['home']);
  expect(await ids('search', 'lives')).toEqual([moved.id]);
  expect(await ids('search', 'lives', '--include-ended')).toHaveLength(3);
  expect(await ids('facts', '--include-ended', '--sort', 'start', '--order', 'asc')).toEqual([
    'home',
    moved.id,
    trip.id,
  ]);
  expect(await ids('facts', '--pinned')).toEqual([moved.id]);
  expect(await ids('facts', '--pinned', 'false', '--used=false', '--phase', 'ended')).toEqual([trip.id]);
  expect(await ids('facts', '--since', '2023-04-01', '--until', '2023-06-30')).toEqual([moved.id]);
  expect(await memdesk.output(['--db', db, 'facts'])).toMatch(/ended +note +2023-07-01 +2023-07-14 +no +Noor lives on/);

  const reopened = await run('fact', 'edit', trip.id, '--valid-until', 'none');
  expect(reopened).toMatchObject({ valid_from: '2023-07-01', valid_until: null, phase: 'holds' });
  expect(await memdesk.output(['--db', db, 'history', reopened.history_id])).toContain(
    `End of a fact removed: ${trip.id}\n    Noor lives on a boat\n  - Holds until 2023-07-14`,
  );
  await run('undo', reopened.history_id);
  expect(await ids('facts', '--phase', 'ended')).toEqual([trip.id]);
  expect(await run('fact', 'edit', moved.id, '--unpin')).toMatchObject({ pinned: false });
});

test('a bad date is refused with its cause, and no byte changes', async ({ memdesk, python }) => {
  const db = await python.writeStore(HOUSEHOLD);
  const bytes = readFileSync(db);
  const add = 'fact add Rows --peer noor --observer pip';
  for (const [command, cause] of Object.entries({
    [`${add} --valid-from 2026-02-30`]: '--valid-from is "2026-02-30", which is not a date',
    [`${add} --valid-from 2026-03-02 --valid-until 2026-03-01`]: 'is before valid_from',
    [`${add} --replaces nothing`]: '"nothing" is no stored fact',
    'fact edit home --valid-until soon': '--valid-until is "soon", which is not a date',
    'fact edit home': 'Say what to change',
    'facts --since March': '--since is "March", which is not a date',
    'search tea --as-of yesterday': '--as-of is "yesterday", which is not a date',
    'search tea --in messages --as-of 2026-03-01': 'are for facts',
  })) {
    const outcome = await memdesk.run(['--db', db, ...command.split(' ')]);
    expect(outcome, command).toMatchObject({ code: 1, stderr: expect.stringContaining(cause) });
  }
  expect(readFileSync(db).equals(bytes)).toBe(true);
});

test('a proposal shows the fix for a relative date, and then the dates that it was given', async ({
  memdesk,
  python,
  serve,
}) => {
  const db = await python.writeStore(HOUSEHOLD);
  const new_facts = [{ content: 'Noor flies to Leiden tomorrow', evidence_message_ids: [4] }];
  await memdesk.output(['propose', '-', '--db', db], { input: JSON.stringify(consolidation({ new_facts })) });
  const show = () => memdesk.output(['review', 'show', 'p1', '--db', db]);
  expect(await show()).toMatch(/Suggested: Noor flies to Leiden on (\S+) \(until \1\)/);
  await (await serve(db)).api('editChange', {
    params: { id: 'p1', change: 'c1' },
    body: { valid_until: '2099-01-01' },
  });
  expect(await show()).toContain('+ Until 2099-01-01');
});

test('of a folder of patches the good one is queued, each bad one is named, and no file changes', async ({
  memdesk,
  python,
  sandbox,
}) => {
  const db = await python.writeStore(HOUSEHOLD);
  mkdirSync(join(sandbox.folder, 'patches'));
  const files = [
    sandbox.write(
      'patches/a.json',
      Buffer.from(`\ufeff\`\`\`json\r\n${JSON.stringify(FOUR_FACTS)}\r\n\`\`\`\r\n`, 'utf16le'),
    ),
    sandbox.write('patches/b.json', { schema: 'other.v9' }),
    sandbox.write('patches/c.json', JSON.stringify(FOUR_FACTS).slice(0, 90)),
  ];
  const before = files.map((file) => readFileSync(file));
  const { code, stdout } = await memdesk.run(['propose', 'patches', 'missing.json', '--db', db, '--json']);

  expect(code).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject([
    { proposal: { status: 'pending', change_count: 4 } },
    { errors: [expect.stringContaining('"other.v9" is not a patch schema')] },
    { errors: [expect.stringContaining('ends too early')] },
    { file: 'missing.json', errors: [expect.stringContaining('no such file')] },
  ]);
  expect(files.map((file) => readFileSync(file))).toEqual(before);
});

test('bad input is explained with no stack trace, and writes nothing', async ({ memdesk, python, sandbox, demo }) => {
  const db = await python.writeStore(HOUSEHOLD);
  const bytes = readFileSync(db);
  const notes = sandbox.write('notes.txt', 'Not a database, however hard one looks at it.\n'.repeat(9));
  const failures: [string[], number, RegExp][] = [
    [
      ['propose', sandbox.write('p.json', consolidation({ retract_fact_ids: ['nope'] })), '--db', db],
      1,
      /"nope" does not exist/,
    ],
    [['undo', 'h9', '--db', db], 1, /no history entry "h9"/],
    [['review', 'show', 'p9', '--db', db], 1, /no proposal "p9"/],
    [['serve', '--db', db, '--no-open', '--port', new URL(demo.origin).port], 1, /is in use.*--port/],
    [['serve', '--db', notes, '--no-open', '--port', '0'], 1, /not a memory store/],
    [['init', '--db', notes], 1, /not a memory store/],
    [['history', '--db', 'typo.sqlite'], 1, /no store at .*typo.sqlite.*memdesk init/],
    [['histroy'], 2, /Did you mean history/],
    [['history', '--limit', 'few'], 2, /whole number/],
  ];
  for (const [args, code, message] of failures) {
    const outcome = await memdesk.run(args);
    expect(outcome.stderr).toMatch(message);
    expect(outcome.stderr).not.toMatch(/^\s+at /m);
    expect(outcome.code, args.join(' ')).toBe(code);
  }
  expect(readFileSync(db).equals(bytes)).toBe(true);
  expect(readdirSync(sandbox.folder).filter((name) => /\.bak|typo/.test(name))).toEqual([]);
});

test('stored text cannot drive the terminal', async ({ memdesk, python, sandbox }) => {
  const db = await python.writeStore(HOUSEHOLD);
  await memdesk.output(['propose', sandbox.write('p.json', cardReview(['\u001b[2Jgone\u009b1m'])), '--db', db]);
  for (const flags of [[], ['--json']]) {
    const shown = await memdesk.output(['review', 'show', 'p1', '--db', db, ...flags]);
    expect([shown.includes('gone'), shown.includes('\u001b'), shown.includes('\u009b')]).toEqual([true, false, false]);
  }
});

test("init creates the store in Hermes' home, the demo never does, and the token is private", async ({
  memdesk,
  sandbox,
  demo,
}) => {
  const db = join(sandbox.env.HERMES_HOME ?? '', 'memory', 'local_memory.sqlite');
  expect([(await demo.api('status')).demo, existsSync(db)]).toEqual([true, false]);
  expect(statSync(join(sandbox.env.XDG_CONFIG_HOME ?? '', 'memdesk', 'token')).mode & 0o777).toBe(0o600);
  expect(await memdesk.json(['init'])).toEqual({ db_path: db, created: true });
  expect(await memdesk.json(['init'])).toEqual({ db_path: db, created: false });
});
