import type { BundleEvent } from '../../../shared/changes/changes.ts';
import type { Fact } from '../../../shared/schemas/rows.ts';
import { describeValidity, type Validity, type ValidityEdit } from '../../../shared/schemas/validity.ts';
import { digest } from '../ids.ts';
import type { Store } from '../store.ts';

export type Wording = Pick<Fact, 'kind' | 'content'>;

/** What a person has accepted of a fact from bundles of one share. */
export interface Receipt extends Wording {
  share: string;
  /** The store that a copy came from, or `null` for a fact that began here. */
  origin: string | null;
  withdrawn: number;
}

/** A fact's dates and pin in the last bundle that was accepted from one store. */
export interface TakenValidity extends Validity {
  origin: string;
  round: number;
}

/** What another store last said of a fact. */
export interface News {
  origin: string;
  fact_id: string;
  share: string;
  event: BundleEvent;
  /** A `newsDigest`. */
  wording: string | null;
  exported_at: string;
}

export function wordingDigest({ kind, content }: Wording): string {
  return digest(kind, content);
}

/** Stores hold these, so an undated fact's is that of its wording. */
export function newsDigest(wording: Wording, validity: ValidityEdit = {}): string {
  const described = describeValidity(validity);
  return described ? digest(wording.kind, wording.content, described) : wordingDigest(wording);
}

export function validitiesTaken(store: Store, factId: string): TakenValidity[] {
  const rows = store.all<Omit<TakenValidity, 'pinned'> & { pinned: number }>(
    'SELECT origin, round, valid_from, valid_until, pinned FROM desk_received_validity WHERE fact_id = ? ORDER BY origin',
    factId,
  );
  return rows.map((row) => ({ ...row, pinned: Boolean(row.pinned) }));
}

export function receiptsOf(store: Store, factId: string): Receipt[] {
  return store.all<Receipt>('SELECT * FROM desk_received WHERE fact_id = ? ORDER BY share', factId);
}

export function receiptOf(store: Store, factId: string, share: string): Receipt | undefined {
  return receiptsOf(store, factId).find((receipt) => receipt.share === share);
}

export function newsOf(store: Store, origin: string, factId: string): News[] {
  return store.all<News>('SELECT * FROM desk_bundle_news WHERE origin = ? AND fact_id = ?', origin, factId);
}

export function factsMentionedBy(store: Store, origin: string, share: string): string[] {
  const sql = 'SELECT fact_id FROM desk_bundle_news WHERE origin = ? AND share = ? ORDER BY fact_id';
  return store.column<string>(sql, origin, share);
}

export function noteNews(store: Store, news: News): void {
  store.run(
    `INSERT INTO desk_bundle_news VALUES (@origin, @fact_id, @share, @event, @wording, @exported_at)
     ON CONFLICT DO UPDATE SET event = excluded.event, wording = excluded.wording, exported_at = excluded.exported_at
     WHERE excluded.exported_at > exported_at`,
    { ...news },
  );
}

/** The facts for which history has ever had a grant, or a receipt, of this share. */
export function factsEverIn(store: Store, table: 'desk_grants' | 'desk_received', share: string): Set<string> {
  const sql = 'SELECT key_json ->> 0 FROM desk_edits WHERE table_name = ? AND key_json ->> 1 = ?';
  return new Set(store.column<string>(sql, table, share));
}
