import { isRepoShare } from '../../../shared/schemas/sharing.ts';
import { statementForm } from '../../../shared/text/text.ts';
import { factsStating } from '../../recall/similar.ts';
import type { Store } from '../../store/store.ts';
import { getFact } from '../../store/tables/facts.ts';
import { grantsOf } from '../../store/tables/grants.ts';
import type { FactRow } from './memory.ts';

/** Of the rows with one key, the first that holds, or else the first. */
export function distinctBy(rows: FactRow[], keyOf: (row: FactRow) => string): FactRow[] {
  const byKey = new Map<string, FactRow>();
  for (const row of rows) {
    const first = byKey.get(keyOf(row));
    if (!first || (row.status === 'active' && first.status !== 'active')) byKey.set(keyOf(row), row);
  }
  return [...byKey.values()];
}

/** A candidate is not told, and a repository's note is not told elsewhere, so neither stands for a fact that would be. */
function knownId(store: Store, row: FactRow): string | undefined {
  const known = factsStating(store, row, row.content).find(({ id, status }) => {
    const repos = grantsOf(store, id).filter(isRepoShare);
    const reaches = repos.length === 0 || repos.some((repo) => row.shares?.includes(repo));
    return reaches && (status !== 'candidate' || row.status === 'candidate');
  });
  return known?.id;
}

/**
 * Each statement once. One that its pair already has takes that fact's id, and so counts as stored. All are looked up
 * before any is written, since each write would make the next lookup read every new fact again.
 */
export function withoutRepeats(store: Store, rows: FactRow[]): FactRow[] {
  const statementOf = ({ subject_peer_id, observer_peer_id, shares, content }: FactRow): string =>
    JSON.stringify([subject_peer_id, observer_peer_id, shares, statementForm(content)]);
  return distinctBy(rows, statementOf).map((row) =>
    getFact(store, row.id) ? row : { ...row, id: knownId(store, row) ?? row.id },
  );
}
