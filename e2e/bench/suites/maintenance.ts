import { copyFileSync, readFileSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import Database from 'better-sqlite3';
import { toTimestamp } from '../../../shared/time.ts';
import { BUILT_CLI } from '../../setup/build.js';
import { installPython, PYTHON_MISSING } from '../../setup/python.js';
import { pythonPackage } from '../../support/python-package.ts';
import { type Program, program, type Sandbox } from '../../support/sandbox.ts';
import { figure, millisecondsFor, table } from '../figures.ts';
import { AGENTS, CAST, FACT_KINDS, GUESTS, OWNER } from '../generator/cast.ts';
import { FACT_COUNTS } from '../generator/generate.ts';
import { phrase } from '../generator/prose.ts';
import { Random } from '../generator/random.ts';

const COMMAND = ['maintenance', '--promote-candidates', '--limit', '1000000', '--json'];
const TARGET_RATIO = 5;
const TARGET_MEGABYTES = 300;

interface Run {
  seconds: number;
  /** Every verdict of the plan, and then every fact's status in the file. */
  outcome: string;
}

interface Plan {
  pairs: Record<'candidate_promotions' | 'candidate_supersedes', { id: string; reason: string }[]>[];
}

/** All-pairs maintenance by both programs, on a file that Memdesk has never written and on one that it has. */
export async function maintenance(sandbox: Sandbox): Promise<string[]> {
  if (!installPython()) throw new Error(PYTHON_MISSING);
  const probe = new URL('../report-peak-memory.js', import.meta.url).href;
  const memdesk = program(sandbox, process.execPath, '--import', probe, resolve(process.env.MEMDESK_BIN || BUILT_CLI));
  const rows: string[][] = [];

  for (const count of Object.values(FACT_COUNTS)) {
    const untouched = await storeOfFacts(sandbox, count);
    const migrated = `${untouched}.migrated`;
    copyFileSync(untouched, migrated);
    await memdesk.output(['--db', migrated, 'alias', 'add', 'owner', '--peer', OWNER.id]);

    for (const mode of ['--dry-run', '--apply']) {
      const theirs = await timed(sandbox, pythonPackage(sandbox), untouched, mode);
      for (const [when, store] of Object.entries({ 'first run': untouched, later: migrated })) {
        const ours = await timed(sandbox, memdesk, store, mode);
        if (ours.outcome !== theirs.outcome) throw new Error(`With ${mode}, the two programs did different work.`);
        const ratio = Math.floor((10 * theirs.seconds) / ours.seconds) / 10;
        const megabytes = (Number(readFileSync(join(sandbox.folder, 'peak-memory'), 'utf8')) * 1024) / 1e6;
        const misses = count === FACT_COUNTS.large && ratio < TARGET_RATIO;
        rows.push([
          `${count.toLocaleString('en-US')} facts, \`${mode}\`, ${when}`,
          theirs.seconds.toFixed(2),
          ours.seconds.toFixed(2),
          misses ? `**${figure(ratio)}** (under ${TARGET_RATIO})` : figure(ratio),
          figure(megabytes, TARGET_MEGABYTES),
        ]);
      }
    }
  }
  return [table(['Maintenance', 'Python package, s', 'Memdesk, s', 'Times as fast', 'Memdesk peak RSS, MB'], rows)];
}

async function timed(sandbox: Sandbox, command: Program, store: string, mode: string): Promise<Run> {
  const copy = join(sandbox.folder, 'copy.sqlite');
  for (const suffix of ['-wal', '-shm']) rmSync(copy + suffix, { force: true });
  copyFileSync(store, copy);
  let printed = '';
  const milliseconds = await millisecondsFor(async () => {
    printed = await command.output(['--db', copy, ...COMMAND, mode]);
  });
  const verdicts = (JSON.parse(printed) as Plan).pairs
    .flatMap((pair) => [...pair.candidate_promotions, ...pair.candidate_supersedes])
    .map(({ id, reason }) => `${id} ${reason}`);
  const db = new Database(copy, { readonly: true });
  const statuses = db.prepare<[], string>('SELECT status FROM facts ORDER BY id').pluck().all();
  db.close();
  return { seconds: milliseconds / 1000, outcome: [...verdicts, ...statuses].join() };
}

/** No candidate is one that Memdesk would hold for review, so both programs change the same facts. */
async function storeOfFacts(sandbox: Sandbox, count: number): Promise<string> {
  const random = new Random(2024);
  const peers = CAST.map(({ id, display_name, kind }) => ({ id, display_name, kind }));
  const path = await pythonPackage(sandbox).writeStore({ peers }, join(sandbox.folder, `${count}.sqlite`));
  const db = new Database(path);
  const insert = db.prepare(
    `INSERT INTO facts (id, subject_peer_id, observer_peer_id, kind, content, confidence, status, created_at, updated_at)
     VALUES (@id, @subject, @observer, @kind, @content, @confidence, @status, @at, @at)`,
  );
  db.transaction(() => {
    let claim = { subject: OWNER.id, observer: OWNER.id, content: '' };
    for (let index = 0; index < count; index++) {
      const isCandidate = index > 0 && random.chance(0.15);
      const subject = index % 2 === 0 ? OWNER : random.zipf(GUESTS);
      // A tenth of the candidates repeat the fact before them.
      if (!(isCandidate && random.chance(0.1))) {
        const content = `${subject.display_name} ${phrase(random, 'claim')}`;
        claim = { subject: subject.id, observer: random.zipf(AGENTS).id, content };
      }
      insert.run({
        ...claim,
        id: `fact_${random.hex(16)}`,
        kind: random.zipf(FACT_KINDS),
        confidence: (10 - random.below(5)) / 10,
        status: isCandidate ? 'candidate' : 'active',
        at: toTimestamp(new Date(Date.UTC(2024, 0, 1) + index * 600_000)),
      });
    }
    db.exec(
      `INSERT INTO cards (subject_peer_id, observer_peer_id, content_json)
       SELECT DISTINCT subject_peer_id, observer_peer_id, '["Has a curated card"]' FROM facts`,
    );
  })();
  db.close();
  return path;
}
