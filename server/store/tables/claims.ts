import { CLOCK_SLACK_MS } from '../../../shared/time.ts';
import { ANY_OF } from '../query.ts';
import type { Store } from '../store.ts';

export interface Claim {
  id: string;
  topic: string;
  /** Empty for a claim on the whole store. */
  repo_id: string;
  agent_id: string;
  /** The agent's running instance. */
  holder_id: string;
  claimed_at: string;
  lapses_at: string;
}

export const CLAIM_MS = 30 * 60_000;

/** No claim lasts this long, so it was made by a clock that was ahead. */
const IS_AHEAD = `lapses_at > datetime(@now, '+${(CLAIM_MS + CLOCK_SLACK_MS) / 1_000} seconds')`;

/** Oldest first. */
export function liveClaims(store: Store): Claim[] {
  return store.all<Claim>(
    `SELECT * FROM desk_claims WHERE lapses_at > @now AND NOT ${IS_AHEAD} ORDER BY claimed_at, rowid`,
    { now: store.now() },
  );
}

function deleteDeadClaims(store: Store): void {
  store.run(`DELETE FROM desk_claims WHERE lapses_at <= @now OR ${IS_AHEAD}`, { now: store.now() });
}

/** Such a claim does not count now, but would again when the clock caught up with it. */
export function dropClaimsAhead(store: Store): void {
  if (store.number(`SELECT 1 FROM desk_claims WHERE ${IS_AHEAD}`, { now: store.now() }))
    store.writeIfFree(() => deleteDeadClaims(store));
}

export function saveClaim(store: Store, claim: Claim): void {
  deleteDeadClaims(store);
  store.run(
    `INSERT INTO desk_claims VALUES (@id, @topic, @repo_id, @agent_id, @holder_id, @claimed_at, @lapses_at)
     ON CONFLICT DO UPDATE SET lapses_at = @lapses_at`,
    claim,
  );
}

export function deleteClaims(store: Store, ids: readonly string[]): number {
  return store.run(`DELETE FROM desk_claims WHERE id IN (${ANY_OF})`, JSON.stringify(ids)).changes;
}
