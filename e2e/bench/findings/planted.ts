import { join } from 'node:path';
import Database from 'better-sqlite3';
import type { FindingKind } from '../../../shared/findings/kinds.ts';
import type { Sandbox } from '../../support/sandbox.ts';
import { atLeast, table } from '../figures.ts';
import { Random } from '../generator/random.ts';
import { readLocomo } from '../locomo/read.ts';
import { writeLocomoStore } from '../locomo/write.ts';
import { whileServing } from '../serving.ts';
import { findingsOf } from './scanned.ts';

interface Observation {
  id: string;
  content: string;
}

interface Plant {
  name: string;
  kind: FindingKind;
  target: number;
  most: number;
  /** The faulty twin of an observation, if it lends itself to one. */
  from(content: string, random: Random): string | undefined;
}

const WORDS = ['two', 'three', 'four', 'five', 'six', 'seven', 'eight', 'nine', 'ten'];
const NUMBER = new RegExp(`\\b(?:\\d+|${WORDS.join('|')})\\b`);
const WHEN = [
  'tomorrow',
  'next week',
  'this weekend',
  'next Friday',
  'tonight',
  'yesterday',
  'in two weeks',
  'next month',
];

const another = (number: string): string =>
  WORDS.includes(number) ? (WORDS[(WORDS.indexOf(number) + 2) % WORDS.length] ?? '') : String(Number(number) + 3);

const PLANTS: Plant[] = [
  {
    name: 'Changed numbers',
    kind: 'conflict',
    target: 90,
    most: 100,
    from: (content) => (NUMBER.test(content) ? content.replace(NUMBER, another) : undefined),
  },
  {
    name: 'Exact duplicates',
    kind: 'duplicate',
    target: 100,
    most: 300,
    from: (content, random) => random.pick([content, content.toLowerCase(), content.replace(/\.$/, '')]),
  },
  {
    name: 'Stale relative dates',
    kind: 'dated',
    target: 90,
    most: 100,
    from: (content, random) => content.replace(/\.?$/, ` ${random.pick(WHEN)}.`),
  },
];

/** Copies observations with a fault, each at most once and dated a month later. Gives the ids for each kind of plant. */
function plant(path: string): string[][] {
  const [db, random] = [new Database(path), new Random(11)];
  const unused = db.prepare<[], Observation>('SELECT id, content FROM facts ORDER BY id').all();
  const copy = db.prepare(
    `INSERT INTO facts (id, subject_peer_id, observer_peer_id, content, created_at, updated_at)
     SELECT @planted, subject_peer_id, observer_peer_id, @content, datetime(created_at, '+30 days'), datetime(created_at, '+30 days')
     FROM facts WHERE id = @id`,
  );
  const ids = PLANTS.map((kind) => {
    const planted: string[] = [];
    const order = unused.map((one) => ({ one, by: random.fraction() })).sort((a, b) => a.by - b.by);
    for (const { one } of order) {
      const content = planted.length < kind.most && kind.from(one.content, random);
      if (!content) continue;
      unused.splice(unused.indexOf(one), 1);
      planted.push(`planted-${one.id}`);
      copy.run({ id: one.id, planted: planted.at(-1), content });
    }
    return planted;
  });
  db.close();
  return ids;
}

export async function plantedFaults(sandbox: Sandbox, locomo: string): Promise<string> {
  const db = join(sandbox.folder, 'planted.sqlite');
  const conversations = readLocomo(locomo);
  writeLocomoStore(db, conversations);
  const planted = plant(db);
  const { result: findings } = await whileServing(sandbox, db, findingsOf);
  const rows = PLANTS.map(({ name, kind, target }, index) => {
    const ofKind = findings.filter((finding) => finding.kind === kind);
    const [named, ids] = [new Set(ofKind.flatMap(({ fact_ids }) => fact_ids)), planted[index] ?? []];
    const found = ids.filter((id) => named.has(id)).length;
    const others = ofKind.filter(({ fact_ids }) => !fact_ids.some((id) => id.startsWith('planted-')));
    return [name, String(ids.length), atLeast((100 * found) / ids.length, target), String(others.length)];
  });
  const count = conversations.flatMap(({ sessions }) => sessions.flatMap(({ facts }) => facts)).length;
  return table(
    [`Planted among ${count} observations`, 'Planted', 'Found, %', 'Findings of that kind among the rest'],
    rows,
  );
}
