import type { Conflict } from '../../../shared/schemas/errors.ts';
import { idIn } from '../../../shared/schemas/sharing.ts';
import type { Journal } from '../../store/ledger/journal.ts';
import type { Store } from '../../store/store.ts';
import { grantsOf } from '../../store/tables/grants.ts';
import { peerExists } from '../../store/tables/peers.ts';
import { allTeams } from '../../store/tables/teams.ts';

export function missingGrants(store: Store, factId: string, shares: readonly string[]): string[] {
  return shares.length === 0 ? [] : [...new Set(shares)].filter((share) => !grantsOf(store, factId).includes(share));
}

export function grant(journal: Journal, fact_id: string, shares: readonly string[]): void {
  for (const share of missingGrants(journal.store, fact_id, shares)) journal.insert('desk_grants', { fact_id, share });
}

function exists(store: Store, share: string): boolean {
  const agentId = idIn(share, 'agent');
  if (agentId !== undefined) return peerExists(store, agentId);
  return !/^(?:team|project):/.test(share) || allTeams(store).some((team) => team.share === share);
}

/** A grant to a team that has been deleted would come alive for whoever next takes its name. */
export function shareConflict(store: Store, shares: readonly string[] = []): Conflict | null {
  const gone = shares.find((share) => !exists(store, share));
  return gone === undefined
    ? null
    : { message: `It would be shared with ${gone}, which no longer exists.`, was: [gone], now: [] };
}

export function existingShares(store: Store, shares: readonly string[]): string[] {
  return shares.filter((share) => exists(store, share));
}
