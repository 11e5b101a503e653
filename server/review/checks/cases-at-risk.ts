import type { Change } from '../../../shared/changes/changes.ts';
import type { GoldenCase } from '../../../shared/schemas/golden.ts';
import { isLive } from '../../../shared/schemas/rows.ts';
import { lightForm } from '../../../shared/text/text.ts';
import { unknownNamesIn } from '../../recall/golden/read-cases.ts';
import { reachOf, recalledFor } from '../../recall/golden/recalled.ts';
import { runCase } from '../../recall/golden/run-cases.ts';
import type { Store } from '../../store/store.ts';
import { getSetting } from '../../store/tables/settings.ts';

/** The cases that pass now and that the changes could break. It only reads, and spares most rehearsals. */
export function casesAtRisk(store: Store, cases: GoldenCase[], changes: readonly Change[]): GoldenCase[] {
  return cases.filter((goldenCase) => {
    if (unknownNamesIn(store, goldenCase).length > 0) return false;
    const near = changesInReach(store, goldenCase, changes);
    if (near.length === 0) return false;
    const key = `golden case ${getSetting(store, 'context.budget')} ${JSON.stringify(goldenCase)}`;
    const recalled = store.untilMemoryChanges(key, () =>
      runCase(store, goldenCase).passed ? recalledFor(store, goldenCase) : null,
    );
    return recalled !== null && canUpset(goldenCase, recalled, near);
  });
}

function changesInReach(store: Store, goldenCase: GoldenCase, changes: readonly Change[]): Change[] {
  const reach = reachOf(store, goldenCase);
  return changes.filter((change) => {
    if (change.op === 'add_summary') return goldenCase.session === change.session_id;
    if (change.op === 'add_fact' && change.status === 'candidate') return false;
    if (change.op === 'replace_card' && goldenCase.in !== 'context') return false;
    // A change of identity may alter whom any case names.
    if (!('subject_peer_id' in change)) return true;
    return reach.some(
      ({ subject_peer_id = change.subject_peer_id, observer_peer_id = change.observer_peer_id }) =>
        subject_peer_id === change.subject_peer_id &&
        (observer_peer_id === change.observer_peer_id || goldenCase.in === 'context'),
    );
  });
}

/** Retiring a fact that is no result does nothing. A new fact must be forbidden, or be able to crowd a result out. */
function canUpset({ in: target, forbidden, limit }: GoldenCase, recalled: string[], changes: Change[]): boolean {
  const mayOverflow = target === 'context' || recalled.length + changes.length > limit;
  return changes.some((change) => {
    if (change.op === 'set_fact_status' && !isLive(change.status)) return recalled.includes(change.base.content);
    if (change.op !== 'add_fact') return true;
    return mayOverflow || forbidden.some((text) => lightForm(change.content).includes(lightForm(text)));
  });
}
