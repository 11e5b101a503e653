import { setTimeout as sleep } from 'node:timers/promises';
import Database from 'better-sqlite3';
import type { Sandbox } from '../../support/sandbox.ts';
import { mean } from '../figures.ts';
import { startPythonDriver } from '../python-driver.ts';
import { untilIndexed, whileServing } from '../serving.ts';
import type { Conversation } from './read.ts';

export const CORPORA = ['facts', 'messages'] as const;
export type Corpus = (typeof CORPORA)[number];
/** For one question, the share of its evidence that the top ten covered. */
export type Score = Record<Corpus, number>;
type Questions = Conversation['questions'];
/** Gives the ids of the messages that the top ten results cover. */
type Search = (corpus: Corpus, question: string) => Promise<number[]>;

const TOP = 10;
/** So that the figures are for a store with grants in use. */
const SHARED = 100;

export function meanPercent(scores: Score[], corpus: Corpus): number {
  return 100 * mean(scores.map((score) => score[corpus]));
}

/** Through `GET /api/search`, once everything is indexed. It migrates the store. */
export async function scoreMemdesk(sandbox: Sandbox, db: string, questions: Questions): Promise<Score[]> {
  const { result } = await whileServing(sandbox, db, async (server) => {
    for (const corpus of CORPORA) await untilIndexed(server, corpus);
    const { items: facts } = await server.api('listFacts', { query: { limit: SHARED } });
    await server.api('shareFacts', { body: { ids: facts.map(({ id }) => id), grant: ['global'] } });
    const search = async (corpus: Corpus, q: string, tries = 3): Promise<number[]> => {
      const { items, meaning } = await server.api('search', { query: { q, in: corpus, limit: TOP } });
      // A fallback to keywords must not pass for a search by meaning. After one, Memdesk lets the endpoint rest.
      if (meaning?.note && tries === 0) throw new Error(meaning.note);
      if (meaning?.note) return sleep(11_000).then(() => search(corpus, q, tries - 1));
      return items.flatMap((item) => ('evidence_message_ids' in item ? item.evidence_message_ids : item.id));
    };
    return score(db, questions, search);
  });
  return result;
}

export function scorePython(sandbox: Sandbox, db: string, questions: Questions): Promise<Score[]> {
  const driver = startPythonDriver(sandbox, db);
  const search: Search = async (corpus, question) => (await driver.call(`search_${corpus}`, question)).result.flat();
  return score(db, questions, search).finally(() => driver.close());
}

async function score(db: string, questions: Questions, search: Search): Promise<Score[]> {
  const keys = turnKeysIn(db);
  const scores: Score[] = [];
  for (const { text, evidence } of questions) {
    const share = async (corpus: Corpus): Promise<number> => {
      const covered = new Set((await search(corpus, text)).map((id) => keys.get(id)));
      return evidence.filter((key) => covered.has(key)).length / evidence.length;
    };
    scores.push({ facts: await share('facts'), messages: await share('messages') });
  }
  return scores;
}

function turnKeysIn(path: string): Map<number, string> {
  const db = new Database(path);
  const sql = 'SELECT id, source_message_id FROM messages WHERE source_message_id IS NOT NULL';
  const keys = new Map(db.prepare<[], [number, string]>(sql).raw().all());
  db.close();
  return keys;
}
