import Database from 'better-sqlite3';
import type { Context, ContextLine } from '../../../shared/schemas/context.ts';
import type { Sandbox } from '../../support/sandbox.ts';
import { untilIndexed, whileServing } from '../serving.ts';
import type { Conversation } from './read.ts';
import { CORPORA } from './score.ts';
import { UNRELATED_TURNS } from './unrelated-turns.ts';
import { pairOf } from './write.ts';

export interface PromptScores {
  /** For each question whose evidence has one speaker: the share of it that the prompt's facts cite, and its length. */
  questions: { share: number; characters: number }[];
  /** For each speaker and unrelated turn: the facts that a prompt with no query lacks, and the retrieved lines. */
  unrelated: { added: number; retrieved: number }[];
}

type Ask = (speaker: string, query?: string) => Promise<Context>;

/** Through `GET /api/context` with default settings, once everything is indexed. It migrates the store. */
export async function scorePrompts(sandbox: Sandbox, db: string, conversation: Conversation): Promise<PromptScores> {
  const cited = citedTurnsIn(db);
  const { result } = await whileServing(sandbox, db, async (server) => {
    for (const corpus of CORPORA) await untilIndexed(server, corpus);
    const ask: Ask = (speaker, query) =>
      server.api('context', { query: { ...pairOf(conversation, speaker), ...(query && { query }) } });
    return {
      questions: await scoreQuestions(conversation, cited, ask),
      unrelated: await scoreUnrelated(conversation, ask),
    };
  });
  return result;
}

async function scoreQuestions(
  { sessions, questions }: Conversation,
  cited: Map<string, string[]>,
  ask: Ask,
): Promise<PromptScores['questions']> {
  const speakers = new Map(sessions.flatMap(({ turns }) => turns.map(({ key, speaker }) => [key, speaker])));
  const scores: PromptScores['questions'] = [];
  for (const { text: question, evidence } of questions) {
    const [speaker, other] = new Set(evidence.map((key) => speakers.get(key)));
    if (!speaker || other) continue;
    const { text, lines } = await ask(speaker, question);
    const covered = new Set(factIdsIn(lines).flatMap((id) => cited.get(id) ?? []));
    scores.push({
      share: evidence.filter((key) => covered.has(key)).length / evidence.length,
      characters: text.length,
    });
  }
  return scores;
}

async function scoreUnrelated({ speakers }: Conversation, ask: Ask): Promise<PromptScores['unrelated']> {
  const scores: PromptScores['unrelated'] = [];
  for (const speaker of speakers) {
    const standing = new Set(factIdsIn((await ask(speaker)).lines));
    for (const turn of UNRELATED_TURNS) {
      const { lines } = await ask(speaker, turn);
      scores.push({
        added: factIdsIn(lines).filter((id) => !standing.has(id)).length,
        retrieved: factIdsIn(lines.filter(({ section }) => section === 'retrieved')).length,
      });
    }
  }
  return scores;
}

function factIdsIn(lines: ContextLine[]): string[] {
  return lines.flatMap(({ fact_id }) => fact_id ?? []);
}

/** The keys of the turns that each fact cites. */
function citedTurnsIn(path: string): Map<string, string[]> {
  const db = new Database(path);
  const sql = `SELECT facts.id, json_group_array(source_message_id) FROM facts, json_each(evidence_json) AS cited
               JOIN messages ON messages.id = cited.value GROUP BY facts.id`;
  const rows = db.prepare<[], [string, string]>(sql).raw().all();
  db.close();
  return new Map(rows.map(([id, keys]) => [id, JSON.parse(keys) as string[]]));
}
