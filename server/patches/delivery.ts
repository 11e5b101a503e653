import type { DroppedChange } from '../../shared/schemas/proposals.ts';
import type { Actor, Draft } from '../review/draft.ts';
import { applyNow, applyUnlessRejected, propose, submit } from '../review/submit.ts';
import type { Store } from '../store/store.ts';
import { getSetting } from '../store/tables/settings.ts';

/** What a caller wants done with its changes: `apply` is a person's own act, and `policy` an agent's. */
export type Mode = 'dry-run' | 'apply' | 'propose' | 'policy';

/** The keys that every result adds to hermes-local-memory's, to say truthfully what happened. */
export interface Delivery {
  status: 'dry_run' | 'applied' | 'pending_review' | 'nothing_new';
  history_id?: string | null;
  proposal_id?: string;
  dropped?: DroppedChange[];
  question_ids?: string[];
}

/** An operator's `--apply` applies at once, unless the store's setting sends it to review. */
export function operatorMode(store: Store, mode: Mode): Mode {
  return mode === 'apply' && getSetting(store, 'review.cli') === 'propose' ? 'propose' : mode;
}

export function deliver(store: Store, draft: Draft, mode: Mode, actor: Actor): Delivery {
  if (mode === 'dry-run') return { status: 'dry_run' };
  const apply = draft.suggested ? applyUnlessRejected : applyNow;
  const outcome = { apply, propose, policy: submit }[mode](store, draft, actor);
  if ('history_id' in outcome) return { status: 'applied', ...outcome };
  const { queued, ...receipt } = outcome;
  const isWaiting =
    queued || receipt.dropped.some(({ reason }) => reason === 'already_pending' || reason === 'joined_alternatives');
  return { status: isWaiting ? 'pending_review' : 'nothing_new', ...receipt };
}

/** The `mode` of a result. An agent asked to apply, whatever the policy then did. */
export function modeName(mode: Mode): string {
  return mode === 'policy' ? 'apply' : mode;
}
