import { factsOf, kindOf } from '../../../../shared/changes/table.ts';
import type { ChangeEdit, ReviewedChange } from '../../../../shared/schemas/proposals.ts';
import { isLive } from '../../../../shared/schemas/rows.ts';

export type StoredFact = ReviewedChange['flagged_facts'][number];

/** Two facts about one person start out alike in meaning, so that takes more than shared words do. */
const CLOSE = { words: 0.5, meaning: 0.7 };

/** The stored facts to show beside a change, each once: those that its flags name, close ones, and the rest. */
export function factsBeside(change: ReviewedChange): Record<'flagged' | 'close' | 'far', StoredFact[]> {
  const replacedId = factsOf(change).outgoing?.id;
  const flagged = change.flagged_facts.filter(({ id }) => id !== replacedId);
  const others = change.similar.filter(({ id }) => id !== replacedId && !flagged.some((fact) => fact.id === id));
  const least = CLOSE[change.checked.includes('meaning') ? 'meaning' : 'words'];
  const close = others.filter(({ id, similarity }) => similarity >= least || id === firstReplacedId(change));
  return { flagged, close, far: others.filter((fact) => !close.includes(fact)) };
}

/** The fact that the author meant it to replace. */
function firstReplacedId({ proposed }: ReviewedChange): string | undefined {
  return proposed ? factsOf(proposed).outgoing?.id : undefined;
}

export function canReplace(change: ReviewedChange, { status }: StoredFact): boolean {
  return isLive(status) && kindOf(change).editable(change).includes('replaces');
}

/** What the key does: it takes a replacement back, or else replaces a fact that is in sight. */
export function replacementToggle(change: ReviewedChange): ChangeEdit | undefined {
  if (change.decision === 'reject') return undefined;
  if (factsOf(change).outgoing) return { replaces: null };
  const { flagged, close } = factsBeside(change);
  const shown = [...flagged, ...close].filter((fact) => canReplace(change, fact));
  const fact = shown.find(({ id }) => id === firstReplacedId(change)) ?? shown[0];
  return fact && { replaces: fact.id };
}
