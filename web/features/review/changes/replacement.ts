import { isNewFact } from '../../../../shared/changes/changes.ts';
import type { ChangeEdit, ReviewedChange } from '../../../../shared/schemas/proposals.ts';
import { isLive } from '../../../../shared/schemas/rows.ts';

export function replacedFact(change: ReviewedChange): { id: string; content: string } | undefined {
  if (change.op === 'replace_fact') return { id: change.fact_id, content: change.base.content };
  return change.op === 'set_fact_status' ? change.replaces : undefined;
}

/** The similar facts that the change could be made to replace, nearest first. */
export function replaceableIds(change: ReviewedChange): string[] {
  const canReplace = isNewFact(change) || (change.op === 'set_fact_status' && change.status === 'active');
  return canReplace ? change.similar.filter(({ status }) => isLive(status)).map(({ id }) => id) : [];
}

/** What the key does: it takes a replacement back, or else replaces the nearest fact. */
export function replacementToggle(change: ReviewedChange): ChangeEdit | undefined {
  if (change.decision === 'reject') return undefined;
  if (replacedFact(change)) return { replaces: null };
  const [nearest] = replaceableIds(change);
  return nearest === undefined ? undefined : { replaces: nearest };
}
