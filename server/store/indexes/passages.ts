import { keyForm } from '../../../shared/text/text.ts';
import { cached } from '../cached.ts';
import type { Mark } from '../ledger/forgotten.ts';
import { ANY_OF } from '../query.ts';
import type { Store } from '../store.ts';
import { expression, type Match, numbersFrom } from './term-index.ts';

/** A paragraph of a repository's file, or a commit's message. */
export interface NewPassage {
  origin: string;
  path: string | null;
  line: number | null;
  committed_at: string | null;
  heading: string;
  content: string;
}
export type Passage = NewPassage & { id: number; repo_id: string };

/** One token in the index, which no word of a text can be. */
const tagOf = (repoId: string): string => `@${repoId}`;

export function insertPassage(store: Store, repoId: string, passage: NewPassage, terms: string[]): void {
  const { lastInsertRowid } = store.run(
    'INSERT INTO desk_passages VALUES (NULL, @repoId, @origin, @path, @line, @committed_at, @heading, @content)',
    { repoId, ...passage },
  );
  writePassageEntry(store, { id: Number(lastInsertRowid), repo_id: repoId }, terms);
}

export function writePassageEntry(
  store: Store,
  { id, repo_id }: Pick<Passage, 'id' | 'repo_id'>,
  terms: string[],
): void {
  store.run('REPLACE INTO desk_passage_terms (rowid, terms) VALUES (?, ?)', id, [tagOf(repo_id), ...terms].join(' '));
}

export function hasUnindexedPassages(store: Store): boolean {
  return store.number('SELECT 1 FROM desk_unindexed_passages LIMIT 1') > 0;
}

/** Takes the next off the queue, and returns those of them that are still stored. */
export function takeUnindexedPassages(store: Store, limit: number): Passage[] {
  const next = 'SELECT id FROM desk_unindexed_passages LIMIT ?';
  return getPassages(
    store,
    store.column<number>(`DELETE FROM desk_unindexed_passages WHERE id IN (${next}) RETURNING id`, limit),
  );
}

export function deletePassagesFrom(store: Store, repoId: string, origins: readonly string[]): void {
  store.run(`DELETE FROM desk_passages WHERE repo_id = ? AND origin IN (${ANY_OF})`, repoId, JSON.stringify(origins));
}

export function originsIn(store: Store, repoId: string): string[] {
  return store.column<string>('SELECT DISTINCT origin FROM desk_passages WHERE repo_id = ?', repoId);
}

export const countPassages = cached('any write', (store, repoId: string): number =>
  store.number('SELECT count(*) FROM desk_passages WHERE repo_id = ?', repoId),
);

export function getPassages(store: Store, ids: readonly number[]): Passage[] {
  return store.all<Passage>(`SELECT * FROM desk_passages WHERE id IN (${ANY_OF})`, JSON.stringify(ids));
}

const MATCHING = 'SELECT rowid AS doc FROM desk_passage_terms WHERE desk_passage_terms MATCH ? ORDER BY rowid';

/** Newest first. */
export function passagesMatching(store: Store, repoId: string, match: Match, limit: number): number[] {
  return numbersFrom(store, `${MATCHING} DESC LIMIT ?`, expression([[tagOf(repoId)], ...match]), limit);
}

export function spanOfPassages(store: Store, repoId: string): [number, number] {
  const end = (order: string): number => store.number(`${MATCHING} ${order} LIMIT 1`, expression([[tagOf(repoId)]]));
  return [end('ASC'), end('DESC')];
}

/** A forgotten passage is known by its words, or by those and its place, if only the place named the target. */
export function marksOfPassage({
  path,
  heading,
  content,
}: Partial<Record<keyof NewPassage, unknown>>): Record<'anywhere' | 'inPlace', Mark> {
  const words = keyForm(String(content));
  return { anywhere: ['passage', '', words], inPlace: ['passage', JSON.stringify([path, heading]), words] };
}
