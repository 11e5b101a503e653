import { randomUUID } from 'node:crypto';
import type { Flag } from '../../../shared/schemas/proposals.ts';
import { sweepFindings } from '../findings/scan-queue.ts';
import { ANY_OF, parseOwn } from '../query.ts';
import type { Store } from '../store.ts';
import { getMemo, setMemo } from '../tables/memos.ts';
import { sweepFactChecks } from './fact-checks.ts';

const SWEPT = 'check results swept';

/** The `now` checks go out of date together, so they share one result for a change. The golden cases do likewise. */
export type Group = 'now' | 'rehearsed';

/** In a result about several changes, `index` says which of them has the flag. */
export type StoredFlag = Flag & { index?: number };

/** The state of the store in which a check ran. */
export interface Stamp {
  memory_version: number;
  /** A digest of what it read besides memory. */
  basis: string;
}

export interface CheckResult extends Stamp {
  check_name: Group;
  change_digest: string;
  flags: StoredFlag[];
}

export function checkResultsOf(store: Store, proposalId: string): CheckResult[] {
  return store
    .all<Omit<CheckResult, 'flags'> & { flags_json: string }>(
      'SELECT check_name, change_digest, memory_version, basis, flags_json FROM desk_check_results WHERE proposal_id = ?',
      proposalId,
    )
    .map(({ check_name, change_digest, memory_version, basis, flags_json }) => ({
      check_name,
      change_digest,
      memory_version,
      basis,
      flags: parseOwn<StoredFlag[]>(flags_json),
    }));
}

export function saveCheckResult(store: Store, proposal_id: string, { flags, ...result }: CheckResult): void {
  store.run(
    `REPLACE INTO desk_check_results
     VALUES (@proposal_id, @check_name, @change_digest, @memory_version, @basis, @flags_json)`,
    { ...result, proposal_id, flags_json: JSON.stringify(flags) },
  );
}

export function deleteCheckResults(store: Store, proposalId: string, exceptDigests: readonly string[] = []): void {
  store.run(
    `DELETE FROM desk_check_results WHERE proposal_id = ? AND change_digest NOT IN (${ANY_OF})`,
    proposalId,
    JSON.stringify(exceptDigests),
  );
}

/** For a forget: a flag may quote a part of any text. */
export function sweepCheckResults(store: Store): void {
  store.run('DELETE FROM desk_check_results');
  sweepFactChecks(store);
  sweepFindings(store);
  setMemo(store, SWEPT, randomUUID());
}

/** Moves with each sweep, so that no process goes on to store what it had worked out before. */
export function lastSweep(store: Store): string {
  return getMemo<string>(store, SWEPT) ?? '';
}
