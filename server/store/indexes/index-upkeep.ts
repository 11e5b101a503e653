import type { Store } from '../store.ts';
import type { EvidenceTerms } from './term-index.ts';

// Every write to the search indexes. `term-index.ts` reads them.

/** Takes the oldest entries off the change log, and returns the facts among them. */
export function takeChangedFactIds(store: Store, limit: number): string[] {
  const ids = store.column<string | null>(
    'DELETE FROM desk_changed WHERE seq IN (SELECT seq FROM desk_changed ORDER BY seq LIMIT ?) RETURNING fact_id',
    limit,
  );
  return [...new Set(ids.filter((id) => id !== null))];
}

export interface FactEntry {
  claim: string;
  terms: string[];
  cited: number[];
  evidenceTerms: EvidenceTerms;
}

/** Replaces what the index holds for a fact. A fact that is gone has no entry. */
export function writeFactEntry(store: Store, factId: string, entry: FactEntry | null): void {
  const old = store.get<{ doc: number; claim: string }>(
    'DELETE FROM desk_fact_docs WHERE fact_id = ? RETURNING doc, claim',
    factId,
  );
  const doc = old?.doc ?? null;
  if (doc !== null) {
    store.run('DELETE FROM desk_fact_terms WHERE rowid = ?', doc);
    store.run('DELETE FROM desk_fact_evidence WHERE doc = ?', doc);
    if (old?.claim !== entry?.claim) store.run(`DELETE FROM desk_vector_links WHERE corpus = 'facts' AND doc = ?`, doc);
  }
  if (!entry) return;
  const { lastInsertRowid } = store.run(
    'INSERT INTO desk_fact_docs VALUES (@doc, @factId, @claim, @by_subject, @by_others, @question, @nearby)',
    { doc, factId, claim: entry.claim, ...entry.evidenceTerms },
  );
  store.run('INSERT INTO desk_fact_terms (rowid, terms) VALUES (?, ?)', Number(lastInsertRowid), entry.terms.join(' '));
  for (const messageId of new Set(entry.cited)) {
    store.run('INSERT INTO desk_fact_evidence VALUES (?, ?)', messageId, Number(lastInsertRowid));
  }
}

/** Entries must come in the order of their ids. */
export function appendMessageEntries(store: Store, entries: { id: number; terms: readonly string[] }[]): void {
  for (const { id, terms } of entries) {
    store.run('INSERT INTO desk_message_terms (rowid, terms) VALUES (?, ?)', id, terms.join(' '));
  }
  const last = entries.at(-1);
  if (last) store.run('UPDATE desk_indexed_messages SET through_id = ?', last.id);
}

/** Does a little towards merging each index into one piece, which halves a search's time. True while there is more. */
export function mergeIndexes(store: Store): boolean {
  const written = (): number => store.number('SELECT total_changes()');
  return ['desk_fact_terms', 'desk_message_terms'].some((index) => {
    const before = written();
    store.run(`INSERT INTO ${index} (${index}, rank) VALUES ('merge', -500)`);
    // FTS5 counts one change for a command that found nothing to do.
    return written() - before > 1;
  });
}

/** Empties our index, with every trace of what it held, and queues all rows to be indexed again. */
export function resetIndex(store: Store): void {
  store.db.exec(`
    DELETE FROM desk_fact_docs; DELETE FROM desk_fact_evidence; DELETE FROM desk_fact_terms;
    INSERT INTO desk_fact_terms (desk_fact_terms) VALUES ('rebuild');
    INSERT INTO desk_message_terms (desk_message_terms) VALUES ('delete-all');
    INSERT INTO desk_passage_terms (desk_passage_terms) VALUES ('rebuild');
    UPDATE desk_indexed_messages SET through_id = 0;
    DELETE FROM desk_vector_links WHERE corpus = 'facts';
    DELETE FROM desk_changed;
    INSERT INTO desk_changed (fact_id) SELECT id FROM (SELECT id FROM facts ORDER BY rowid) UNION ALL SELECT NULL`);
}

/** A deleted row's words stay in the Python package's index until this. */
export function rebuildRawIndex(store: Store, index: 'facts_fts' | 'messages_fts'): void {
  store.run(`INSERT INTO ${index} (${index}) VALUES ('rebuild')`);
}
