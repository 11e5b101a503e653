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

/** The wordings that its flags suggest, each once. The key takes the first. */
export function suggestionsOf(change: ReviewedChange): string[] {
  if (!kindOf(change).editable(change).includes('content')) return [];
  const suggested = new Set(change.flags.flatMap(({ suggestion }) => suggestion ?? []));
  return [...suggested].filter((wording) => wording !== contentOf(change));
}
