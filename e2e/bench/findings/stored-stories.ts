import { join } from 'node:path';
import Database from 'better-sqlite3';
import { realModelFolder } from '../../../server/testing/real-model.ts';
import type { Finding } from '../../../shared/findings/schemas.ts';
import type { Sandbox } from '../../support/sandbox.ts';
import { embedStore } from '../embedding.ts';
import { atLeast, atMost, table } from '../figures.ts';
import { whileServing } from '../serving.ts';
import { citedBy, PAIR, writeStory } from '../stories/play.ts';
import { type Case, readStories, type Story } from '../stories/read.ts';
import { findingsOf } from './scanned.ts';

const STORED = ['sound', 'duplicate', 'outdates'];

const SETUPS = [
  { name: 'Rules', model: false, evidence: true },
  { name: 'Built-in model', model: true, evidence: true },
  { name: 'Built-in model, facts without evidence', model: true, evidence: false },
];

function storeCases(path: string, { cases }: Story, withEvidence: boolean): void {
  const db = new Database(path);
  const insert = db.prepare(
    `INSERT INTO facts (id, subject_peer_id, observer_peer_id, content, evidence_json, created_at)
     VALUES (@id, @subject_peer_id, @observer_peer_id, @fact, @evidence, @at || ' 12:00:00')`,
  );
  for (const [index, one] of cases.entries()) {
    const evidence = JSON.stringify(withEvidence ? citedBy(one, index) : []);
    if (STORED.includes(one.label)) insert.run({ ...PAIR, id: one.id, fact: one.fact, at: one.at, evidence });
  }
  db.close();
}

/** How many repeats and updates a scan pairs with their targets, and how many sound facts it pairs with anything. */
export async function storedStories(sandbox: Sandbox, file: string): Promise<string> {
  const rows: string[][] = [];
  for (const [setup, { name, model, evidence }] of SETUPS.entries()) {
    const outcomes: (Case & { findings: Finding[] })[] = [];
    for (const story of readStories(file)) {
      console.error(`${name}: scanning ${story.id}...`);
      const db = join(sandbox.folder, `${story.id}-${setup}.sqlite`);
      writeStory(db, story);
      storeCases(db, story, evidence);
      if (model) await embedStore(sandbox, db, { url: 'local', model: await realModelFolder() }, '--facts-only');
      const { result } = await whileServing(sandbox, db, findingsOf);
      outcomes.push(
        ...story.cases.map((one) => ({ ...one, findings: result.filter(({ fact_ids }) => fact_ids.includes(one.id)) })),
      );
    }
    const isPaired = ({ kind }: Finding): boolean => kind === 'duplicate' || kind === 'conflict';
    const percent = (labels: string[], counts: (finding: Finding, one: Case) => boolean): number => {
      const cases = outcomes.filter(({ label }) => labels.includes(label));
      return (100 * cases.filter((one) => one.findings.some((finding) => counts(finding, one))).length) / cases.length;
    };
    const namesTarget = (finding: Finding, { target = '' }: Case): boolean =>
      isPaired(finding) && finding.fact_ids.includes(target);
    rows.push([
      name,
      atLeast(percent(['duplicate'], namesTarget)),
      atLeast(percent(['outdates'], namesTarget)),
      atLeast(percent(['duplicate', 'outdates'], namesTarget), model ? 50 : 0),
      atMost(percent(['sound'], isPaired), 7, 1),
      percent(['sound'], ({ kind }) => kind === 'dated').toFixed(1),
    ]);
  }
  return table(['Stored as facts', 'Repeats, %', 'Updates, %', 'Both, %', 'Sound, paired, %', 'Sound, dated, %'], rows);
}
