import type { Change } from '../../shared/changes.ts';
import type { FlagCode } from '../../shared/proposals.ts';
import { factsClaiming } from '../recall/similar.ts';
import { getSetting } from '../store/settings.ts';
import type { Store } from '../store/store.ts';
import { batchOf } from './assess.ts';
import { findingsFor } from './findings.ts';

const NEVER_AUTOMATIC: readonly FlagCode[] = ['secret', 'prompt_imitation'];

/** Whether an agent's changes wait for a person. If one must wait, they all do. */
export function mustWait(store: Store, changes: readonly Change[]): boolean {
  const policy = getSetting(store, 'review.policy');
  const { retiredFactIds } = batchOf(changes);
  return changes.some((change) => {
    if (policy === 'strict') return true;
    const { flags } = findingsFor(store, change);
    if (policy === 'auto') return flags.some(({ code }) => NEVER_AUTOMATIC.includes(code));
    return flags.length > 0 || !isLowRisk(store, change, retiredFactIds);
  });
}

/** Changes that put nothing new in the pair's prompt and take nothing out of it. */
function isLowRisk(store: Store, change: Change, retiredFactIds: ReadonlySet<string>): boolean {
  if (change.op === 'add_summary') return true;
  if (change.op === 'add_fact') return change.status === 'candidate';
  if (change.op !== 'set_fact_status' || change.status !== 'superseded') return false;
  return factsClaiming(store, change, change.content).some(
    (twin) => twin.status === 'active' && !retiredFactIds.has(twin.id),
  );
}
