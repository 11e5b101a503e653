import type { CheckName, Flag } from '../../../shared/schemas/proposals.ts';
import { parseOwn } from '../query.ts';
import type { Store } from '../store.ts';

/** One wording of a fact, which may be stored or still waiting. */
export interface Wording {
  fact_id: string;
  wording: string;
}

/** `undefined` if the check has not seen this wording. */
export function keptFlags(store: Store, { fact_id, wording }: Wording, check: CheckName): Flag[] | undefined {
  const row = store.get<{ flags_json: string }>(
    'SELECT flags_json FROM desk_fact_checks WHERE fact_id = ? AND wording = ? AND check_name = ?',
    fact_id,
    wording,
    check,
  );
  return row && parseOwn<Flag[]>(row.flags_json);
}

/** The first result for a wording stands, so no later one can take a flag away. Says whether this is the first. */
export function keepFlags(store: Store, { fact_id, wording }: Wording, check: CheckName, flags: Flag[]): boolean {
  const sql = `INSERT INTO desk_fact_checks (fact_id, wording, check_name, flags_json, checked_at)
               VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING`;
  return store.run(sql, fact_id, wording, check, JSON.stringify(flags), store.now()).changes > 0;
}

/** Moves whenever a result is kept. */
export function lastFactCheck(store: Store): number {
  return store.number('SELECT max(seq) FROM desk_fact_checks');
}

const ERASED = 'A check flagged this. Its reason was erased when something was forgotten.';

/** For a forget: a reason or a suggestion may quote any text. That there was a flag stays, or the fact would pass for clean. */
export function sweepFactChecks(store: Store): void {
  const named = `SELECT id FROM facts UNION SELECT coalesce(change_json ->> 'new_fact_id', change_json ->> 'fact_id', '')
                 FROM desk_changes WHERE json_valid(change_json)`;
  store.run(`DELETE FROM desk_fact_checks WHERE fact_id NOT IN (${named})`);
  const flagged = `SELECT seq, flags_json FROM desk_fact_checks WHERE flags_json != '[]'`;
  for (const { seq, flags_json } of store.all<{ seq: number; flags_json: string }>(flagged)) {
    const flags = parseOwn<Flag[]>(flags_json).map(({ code, check, fact_id }) => ({
      code,
      check,
      fact_id,
      message: ERASED,
    }));
    store.run('UPDATE desk_fact_checks SET flags_json = ? WHERE seq = ?', JSON.stringify(flags), seq);
  }
}
