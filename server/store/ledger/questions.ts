import type { Question } from '../../../shared/schemas/questions.ts';
import { parseOwn } from '../query.ts';
import { insertRow, type Row } from '../rows.ts';
import type { Store } from '../store.ts';

export type NewQuestion = Pick<Question, 'peer_id' | 'question' | 'suggested_aliases'>;

export type StoredQuestion = Omit<Question, 'status' | 'suggestions' | 'asked_by_name' | 'deferred'>;

export function questionRow({ suggested_aliases, ...columns }: StoredQuestion): Row {
  return { ...columns, suggested_aliases_json: JSON.stringify(suggested_aliases) };
}

export function insertQuestion(store: Store, question: StoredQuestion): void {
  insertRow(store, 'desk_questions', questionRow(question));
}

/** Oldest first. */
export function storedQuestions(store: Store): StoredQuestion[] {
  return store
    .all<Omit<StoredQuestion, 'suggested_aliases'> & { suggested_aliases_json: string }>(
      'SELECT * FROM desk_questions ORDER BY created_at, rowid',
    )
    .map(({ suggested_aliases_json, ...row }) => ({
      ...row,
      suggested_aliases: parseOwn<string[]>(suggested_aliases_json),
    }));
}
