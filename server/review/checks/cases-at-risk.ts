import type { Change } from '../../../shared/changes/changes.ts';
import type { GoldenCase } from '../../../shared/schemas/golden.ts';
import { isLive } from '../../../shared/schemas/rows.ts';
import { lightForm } from '../../../shared/text/text.ts';
import { basisOfContext } from '../../recall/context/context.ts';
import { unknownNamesIn } from '../../recall/golden/read-cases.ts';
import { reachOf, recalledFor } from '../../recall/golden/recalled.ts';
import { runCase } from '../../recall/golden/run-cases.ts';
import { hasLongBacklog } from '../../recall/search/fact-corpus.ts';
import { cached } from '../../store/cached.ts';
import type { Store } from '../../store/store.ts';
import { rulesFor } from '../ops/table.ts';

/** What a case's answer depends on besides memory. */
export function recallSettings(store: Store): string {
  return JSON.stringify([basisOfContext(store), hasLongBacklog(store)]);
}

const recalledIfPassing = cached('memory changes', (store, goldenCase: GoldenCase, _settings: string) =>
  runCase(store, goldenCase).passed ? recalledFor(store, goldenCase) : null,
);

/** The cases that pass now and that the changes could break. It only reads, and spares most rehearsals. */
export function casesAtRisk(store: Store, cases: GoldenCase[], changes: readonly Change[]): GoldenCase[] {
  return cases.filter((goldenCase) => {
    if (unknownNamesIn(store, goldenCase).length > 0) return false;
    const reach = reachOf(store, goldenCase);
    const near = changes.filter((change) => rulesFor(change).reaches(change, goldenCase, reach));
    if (near.length === 0) return false;
    const recalled = recalledIfPassing(store, goldenCase, recallSettings(store));
    return recalled !== null && canUpset(goldenCase, recalled, near);
  });
}

/**
 * Retiring a fact that is no result does nothing, and a new fact must be forbidden or be able to crowd a result out.
 * Every other change is rehearsed.
 */
function canUpset({ in: target, forbidden, limit }: GoldenCase, recalled: string[], changes: Change[]): boolean {
  const mayOverflow = target === 'context' || recalled.length + changes.length > limit;
  return changes.some((change) => {
    if (change.op === 'set_fact_status' && !isLive(change.status)) return recalled.includes(change.base.content);
    if (change.op !== 'add_fact') return true;
    return mayOverflow || forbidden.some((text) => lightForm(change.content).includes(lightForm(text)));
  });
}
