import type { Page, PageQuery } from '../../shared/paging.ts';
import type { Question } from '../../shared/questions.ts';
import { listPage, mapPage, parseOwn } from './query.ts';
import type { Store } from './store.ts';

export type NewQuestion = Pick<Question, 'peer_id' | 'question' | 'suggested_aliases'>;

type QuestionRow = Omit<Question, 'suggested_aliases'> & { seq: number; suggested_aliases_json: string };

function toQuestion({ seq: _seq, suggested_aliases_json, ...row }: QuestionRow): Question {
  return { ...row, suggested_aliases: parseOwn<string[]>(suggested_aliases_json) };
}

export function insertQuestion(store: Store, question: NewQuestion, askedBy: string): string {
  const { lastInsertRowid } = store.run(
    'INSERT INTO desk_questions (peer_id, question, suggested_aliases_json, asked_by, created_at) VALUES (?, ?, ?, ?, ?)',
    question.peer_id,
    question.question,
    JSON.stringify(question.suggested_aliases),
    askedBy,
    store.now(),
  );
  return `q${lastInsertRowid}`;
}

export function questionsAbout(store: Store, peerId: string): Question[] {
  return store.all<QuestionRow>('SELECT * FROM desk_questions WHERE peer_id = ? ORDER BY seq', peerId).map(toQuestion);
}

export function listQuestions(store: Store, page: PageQuery): Page<Question> {
  const listing = { from: 'desk_questions', where: { 'status = ?': 'open' }, orderBy: ['seq'] };
  return mapPage(listPage<QuestionRow>(store, listing, page), toQuestion);
}
