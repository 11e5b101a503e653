import { FOR_GROUPS } from '../../../shared/schemas/sharing.ts';
import { cached } from '../cached.ts';
import { ANY_OF, type Conditions } from '../query.ts';
import type { Store } from '../store.ts';

/** The facts that one request may read, as `recall/visibility.ts` has decided. */
export interface Reader {
  agent_id: string;
  /** `null` in a group chat: any subject, but only facts that are fit for groups. */
  subject_id: string | null;
  /** Those that reach the agent. */
  shares: string[];
  /** The share of the repository that it works in. */
  repo: string | null;
}

const granted = (test: string): string => `EXISTS (SELECT 1 FROM desk_grants WHERE fact_id = facts.id AND ${test})`;

/** A repository's note is read in that repository, by any agent, and its observer does not read it elsewhere. */
const MAY_READ = `
  iif(? ->> 'subject_id' IS NULL, ${granted(`share = '${FOR_GROUPS}'`)}, subject_peer_id = ? ->> 'subject_id')
  AND (observer_peer_id = ? ->> 'agent_id' AND NOT ${granted(`share GLOB 'repo:*'`)}
       OR ${granted(`+share IN (SELECT value FROM json_each(?, '$.shares'))`)})
  OR ${granted(`share = ? ->> 'repo'`)}`;

export function readableBy(reader: Reader | undefined): Conditions {
  return { [MAY_READ]: reader && JSON.stringify(reader) };
}

/** The shares through which other agents' facts, or facts for groups, come to the reader. */
export function doorsOf({ subject_id, shares, repo }: Reader): string[] {
  return subject_id === null ? [FOR_GROUPS] : [...shares, ...(repo ? [repo] : [])];
}

export function grantsOf(store: Store, factId: string): string[] {
  return store.column<string>('SELECT share FROM desk_grants WHERE fact_id = ? ORDER BY share', factId);
}

export function factsSharedWith(store: Store, share: string): string[] {
  return store.column<string>('SELECT fact_id FROM desk_grants WHERE share = ?', share);
}

export const countGrants = cached('memory changes', (store, shares: readonly string[]): number =>
  store.number(`SELECT count(*) FROM desk_grants WHERE share IN (${ANY_OF})`, JSON.stringify(shares)),
);
