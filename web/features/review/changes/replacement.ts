import { factsOf, kindOf } from '../../../../shared/changes/table.ts';
import type { ChangeEdit, ReviewedChange } from '../../../../shared/schemas/proposals.ts';
import { isLive } from '../../../../shared/schemas/rows.ts';

/** The similar facts that the change could be made to replace, nearest first. */
export function replaceableIds(change: ReviewedChange): string[] {
  const canReplace = kindOf(change).editable(change).includes('replaces');
  return canReplace ? change.similar.filter(({ status }) => isLive(status)).map(({ id }) => id) : [];
}

/** What the key does: it takes a replacement back, or else replaces the nearest fact. */
export function replacementToggle(change: ReviewedChange): ChangeEdit | undefined {
  if (change.decision === 'reject') return undefined;
  if (factsOf(change).outgoing) return { replaces: null };
  const [nearest] = replaceableIds(change);
  return nearest === undefined ? undefined : { replaces: nearest };
}
