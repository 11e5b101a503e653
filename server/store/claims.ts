import { ANY_OF } from './query.ts';
import type { Store } from './store.ts';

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

/** Oldest first. */
export function liveClaims(store: Store): Claim[] {
  return store.all<Claim>('SELECT * FROM desk_claims WHERE lapses_at > ? ORDER BY claimed_at, rowid', store.now());
}

export function saveClaim(store: Store, claim: Claim): void {
  store.run('DELETE FROM desk_claims WHERE lapses_at <= ?', store.now());
  store.run(
    `INSERT INTO desk_claims VALUES (@id, @topic, @repo_id, @agent_id, @holder_id, @claimed_at, @lapses_at)
     ON CONFLICT DO UPDATE SET lapses_at = @lapses_at`,
    claim,
  );
}

export function deleteClaims(store: Store, ids: readonly string[]): number {
  return store.run(`DELETE FROM desk_claims WHERE id IN (${ANY_OF})`, JSON.stringify(ids)).changes;
}
