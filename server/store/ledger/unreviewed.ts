import type { HistoryKind } from '../../../shared/schemas/history.ts';
import { EPISODIC, MIRROR_SOURCE } from '../../../shared/schemas/rows.ts';
import type { Store } from '../store.ts';

// Facts that a policy let in, found through the history entries that added them.

export interface UnreviewedFact {
  edit: number;
  history_id: string;
  observer_peer_id: string;
}

const ENTRIES_AT_ONCE = 1_000;

const FACT_ID = `json_extract(added.key_json, '$[0]')`;

const SEEN_BY_A_PERSON = `SELECT 1 FROM desk_edits AS later CROSS JOIN desk_history AS act ON act.id = later.history_id
  WHERE later.table_name = 'facts' AND later.key_json = added.key_json AND later.seq > added.seq
    AND act.kind IN ('approval', 'edit') AND act.undone_by IS NULL
    AND json_extract(later.after_json, '$.content') IS NOT NULL`;

/** The live ones that no person has since approved or edited and that have had no second look: newest first, in parts. */
export function* unreviewedFacts(store: Store): Generator<UnreviewedFact[]> {
  for (let last = store.number('SELECT max(seq) FROM desk_history'); last > 0; last -= ENTRIES_AT_ONCE)
    yield addedBetween(store, last - ENTRIES_AT_ONCE + 1, last);
}

function addedBetween(store: Store, firstEntry: number, lastEntry: number): UnreviewedFact[] {
  return store.all(
    `SELECT added.seq AS edit, added.history_id, facts.observer_peer_id
     FROM desk_history AS entry CROSS JOIN desk_edits AS added ON added.history_id = entry.id
       CROSS JOIN facts ON facts.id = ${FACT_ID}
     WHERE entry.seq BETWEEN ? AND ? AND entry.kind = 'policy' AND added.table_name = 'facts' AND added.before_json IS NULL
       AND NOT EXISTS (SELECT 1 FROM desk_fact_checks WHERE fact_id = ${FACT_ID} AND check_name = 'second_look')
       AND facts.status IN ('active', 'candidate') AND facts.kind != ? AND facts.source != ?
       AND NOT EXISTS (${SEEN_BY_A_PERSON})
     ORDER BY added.seq DESC`,
    firstEntry,
    lastEntry,
    EPISODIC,
    MIRROR_SOURCE,
  );
}

export function factAddedBy(store: Store, edit: number): { fact_id: string; history_id: string } | undefined {
  return store.get(
    `SELECT ${FACT_ID} AS fact_id, history_id FROM desk_edits AS added
     WHERE seq = ? AND table_name = 'facts' AND before_json IS NULL`,
    edit,
  );
}

/** How a fact came to be stored, and whether a person has approved or edited it since. Nothing if another program added it. */
export function arrivalOf(
  store: Store,
  factId: string,
): { kind: HistoryKind; created_at: string; is_reviewed: number } | undefined {
  return store.get(
    `SELECT kind, created_at, kind IN ('approval', 'edit') OR EXISTS (${SEEN_BY_A_PERSON}) AS is_reviewed
     FROM desk_edits AS added CROSS JOIN desk_history AS entry ON entry.id = added.history_id
     WHERE table_name = 'facts' AND key_json = ? AND before_json IS NULL AND kind != 'undo' ORDER BY added.seq DESC LIMIT 1`,
    JSON.stringify([factId]),
  );
}

export const keptMark = (factId: string): string => `kept ${factId}`;

export interface LearnedFact {
  fact_id: string;
  history_id: string;
  entry: number;
  learned_at: string;
}

/** The live ones from later entries that no person has kept, approved or edited, newest first. */
export function learnedAfter(store: Store, entry: number): LearnedFact[] {
  return store.all(
    `SELECT facts.id AS fact_id, added.history_id, entry.seq AS entry, entry.created_at AS learned_at
     FROM desk_history AS entry CROSS JOIN desk_edits AS added ON added.history_id = entry.id
       CROSS JOIN facts ON facts.id = ${FACT_ID}
     WHERE entry.seq > ? AND entry.kind = 'policy' AND added.table_name = 'facts' AND added.before_json IS NULL
       AND facts.status IN ('active', 'candidate') AND facts.kind != ? AND NOT EXISTS (${SEEN_BY_A_PERSON})
       AND ? || facts.id NOT IN (SELECT id FROM desk_dismissals)
     ORDER BY added.seq DESC`,
    entry,
    EPISODIC,
    keptMark(''),
  );
}
