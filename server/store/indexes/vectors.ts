import { randomUUID } from 'node:crypto';
import { inBatches, type Steps } from '../connection/slices.ts';
import { ANY_OF, parseOwn } from '../query.ts';
import type { Store } from '../store.ts';
import { getMemo, setMemo } from '../tables/memos.ts';

export type CorpusName = 'facts' | 'messages';

export interface Embeddable {
  doc: number;
  content: string;
}

/** The model that the links are for. The id changes whenever they are started again. */
interface Linked {
  model: string;
  id: string;
}

const LINKED = 'linked vectors';

/**
 * A text that the endpoint refused is cached as zeros under this name, and linked like any other, so it is not sent again.
 * No model's name begins with a space.
 */
export function refusalsOf(model: string): string {
  return ` refused by ${model}`;
}

/** A copy, since a blob's bytes need not be aligned for floats. */
const floatsOf = (blob: Buffer): Float32Array => new Float32Array(new Uint8Array(blob).buffer);
const blobOf = (numbers: Float32Array | Uint32Array): Buffer =>
  Buffer.from(numbers.buffer, numbers.byteOffset, numbers.byteLength);

export function linkedModel(store: Store): Linked | undefined {
  return getMemo<Linked>(store, LINKED);
}

export function startLinks(store: Store, model: string): void {
  store.run('DELETE FROM desk_vector_links');
  setMemo(store, LINKED, { model, id: randomUUID() });
}

export function cachedVector(
  store: Store,
  model: string,
  textKey: string,
): { id: number; vector: Float32Array } | undefined {
  const row = store.get<{ id: number; vector: Buffer }>(
    'SELECT id, vector FROM desk_vectors WHERE model = ? AND text_key = ?',
    model,
    textKey,
  );
  return row && { id: row.id, vector: floatsOf(row.vector) };
}

/** 0 if the model has no vectors yet. */
export function dimensionsOf(store: Store, model: string): number {
  return store.number('SELECT length(vector) / 4 FROM desk_vectors WHERE model = ? LIMIT 1', model);
}

export function cacheVector(store: Store, model: string, textKey: string, vector: Float32Array): void {
  store.run(
    'INSERT INTO desk_vectors (model, text_key, vector) VALUES (?, ?, ?) ON CONFLICT DO NOTHING',
    model,
    textKey,
    blobOf(vector),
  );
}

export function link(store: Store, corpus: CorpusName, doc: number, vectorId: number, signs: Uint32Array): void {
  const sql =
    'INSERT INTO desk_vector_links (corpus, doc, vector_id, signs) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING';
  store.run(sql, corpus, doc, vectorId, blobOf(signs));
}

const ROWS: Record<CorpusName, string> = {
  facts: `SELECT doc, content FROM desk_fact_docs CROSS JOIN facts ON id = fact_id WHERE status IN ('active', 'candidate')`,
  messages: 'SELECT id AS doc, content FROM messages',
};

const unlinked = (corpus: CorpusName): string =>
  `SELECT doc, CAST(content AS TEXT) AS content FROM (${ROWS[corpus]}) AS one
   WHERE NOT EXISTS (SELECT 1 FROM desk_vector_links AS links WHERE corpus = '${corpus}' AND links.doc = one.doc)`;

export function unlinkedRows(store: Store, corpus: CorpusName, afterDoc: number, limit: number): Embeddable[] {
  return store.all<Embeddable>(`${unlinked(corpus)} AND doc > ? ORDER BY doc LIMIT ?`, afterDoc, limit);
}

export function countUnlinkedFacts(store: Store): number {
  return store.number(`SELECT count(*) FROM (${unlinked('facts')})`);
}

export function countSkipped(store: Store, model: string, corpus: CorpusName): number {
  if (dimensionsOf(store, refusalsOf(model)) === 0) return 0;
  return store.number(
    `SELECT count(*) FROM desk_vector_links AS links
     WHERE corpus = ? AND vector_id IN (SELECT id FROM desk_vectors WHERE model = ?)
       AND EXISTS (SELECT 1 FROM (${ROWS[corpus]}) AS one WHERE one.doc = links.doc)`,
    corpus,
    refusalsOf(model),
  );
}

export function lastLinkedDoc(store: Store, corpus: CorpusName): number {
  return store.number('SELECT max(doc) FROM desk_vector_links WHERE corpus = ?', corpus);
}

export function lastLinkSeq(store: Store): number {
  return store.number('SELECT max(seq) FROM desk_vector_links');
}

/** The links in a range of `seq`, packed. One blob crosses from SQLite many times faster than a row for each. */
export function signsBetween(
  store: Store,
  corpus: CorpusName,
  after: number,
  through: number,
): { docs: number[]; signs: Uint32Array } {
  const row = store.get<{ docs: string; signs: Buffer | null }>(
    `SELECT json_group_array(doc) AS docs, unhex(group_concat(hex(signs), '')) AS signs
     FROM desk_vector_links WHERE +corpus = ? AND seq > ? AND seq <= ?`,
    corpus,
    after,
    through,
  );
  return {
    docs: parseOwn<number[]>(row?.docs ?? '[]'),
    signs: new Uint32Array(new Uint8Array(row?.signs ?? []).buffer),
  };
}

export function vectorsOf(
  store: Store,
  corpus: CorpusName,
  docs: readonly number[],
): { doc: number; vector: Float32Array }[] {
  const rows = store.all<{ doc: number; vector: Buffer }>(
    `SELECT doc, vector FROM desk_vector_links CROSS JOIN desk_vectors ON id = vector_id
     WHERE corpus = ? AND doc IN (${ANY_OF}) AND model NOT GLOB ' *'`,
    corpus,
    JSON.stringify(docs),
  );
  return rows.map(({ doc, vector }) => ({ doc, vector: floatsOf(vector) }));
}

export function deleteVectorsOf(store: Store, model: string): void {
  store.run('DELETE FROM desk_vectors WHERE model IN (?, ?)', model, refusalsOf(model));
}

/** Finds, for every model, the vectors of texts that no fact or message has any more. Its steps delete them. */
export function planVectorDeletion(store: Store, keyOf: (text: string) => string): Steps {
  const unused = new Set(store.column<string>('SELECT text_key FROM desk_vectors'));
  const texts = 'SELECT content FROM facts UNION ALL SELECT content FROM messages';
  for (const { content } of unused.size > 0 ? store.each<{ content: unknown }>(texts) : [])
    unused.delete(keyOf(String(content)));
  const vectors = store.column<number>(
    `SELECT id FROM desk_vectors WHERE text_key IN (${ANY_OF})`,
    JSON.stringify([...unused]),
  );
  const links = store.column<number>(
    `SELECT seq FROM desk_vector_links
     WHERE vector_id IN (${ANY_OF}) OR corpus = 'messages' AND doc NOT IN (SELECT id FROM messages)`,
    JSON.stringify(vectors),
  );
  const deleting = (table: string, ids: number[]): Steps =>
    inBatches(ids, (batch) => store.run(`DELETE FROM ${table} WHERE rowid IN (${ANY_OF})`, JSON.stringify(batch)));
  return (function* () {
    yield* deleting('desk_vector_links', links);
    yield* deleting('desk_vectors', vectors);
  })();
}
