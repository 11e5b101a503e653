import { kindOf } from '../../../../shared/changes/table.ts';
import type { ReviewedChange } from '../../../../shared/schemas/proposals.ts';

export function contentOf(change: ReviewedChange): string | undefined {
  return 'content' in change ? change.content : undefined;
}

/** The author's wording, once the person has changed it. */
export function originalOf(change: ReviewedChange): string | undefined {
  const { proposed } = change;
  return proposed && 'content' in proposed && proposed.content !== contentOf(change) ? proposed.content : undefined;
}

/** Whether it states a fact and its dates, which `describeChange` puts on a second line. */
export function isDatable(change: ReviewedChange): boolean {
  return kindOf(change).editable(change).includes('valid_until');
}

export interface Suggestion {
  content: string;
  /** The end of an event, which is taken together with its wording. */
  valid_until?: string;
}

/** The edits that its flags suggest, each wording once. The key takes the first. */
export function suggestionsOf(change: ReviewedChange): Suggestion[] {
  if (!kindOf(change).editable(change).includes('content')) return [];
  const byWording = new Map<string, Suggestion>();
  for (const { suggestion: content, suggested_until } of change.flags) {
    if (content === undefined || content === contentOf(change)) continue;
    const end = suggested_until && isDatable(change) ? { valid_until: suggested_until } : {};
    byWording.set(content, { ...byWording.get(content), content, ...end });
  }
  return [...byWording.values()];
}
