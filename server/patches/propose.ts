import type { PatchType } from '../../shared/patch-types.ts';
import { type Actor, OPERATOR } from '../review/draft.ts';
import { type Applied, propose, type Queued, submit } from '../review/submit.ts';
import type { Store } from '../store/store.ts';
import { compilePatch, type PatchDraft } from './compile.ts';

export interface PatchOrigin {
  via: string;
  /** By default the patch's observer. */
  author?: string | undefined;
  /** For a patch with no `schema`. */
  type?: PatchType | undefined;
}

export function authorOf(draft: PatchDraft, { author, via }: PatchOrigin): Actor {
  return { actor: author ?? draft.observer ?? OPERATOR.actor, via };
}

/** Queues a patch for a person, whatever the policy. */
export function proposePatch(store: Store, patch: unknown, origin: PatchOrigin): Queued {
  const draft = compilePatch(store, patch, origin.type);
  return propose(store, draft, authorOf(draft, origin));
}

/** Hands an agent's patch to the policy, which applies it or queues it. */
export function submitPatch(store: Store, patch: unknown, origin: PatchOrigin): Applied | Queued {
  const draft = compilePatch(store, patch, origin.type);
  return submit(store, draft, authorOf(draft, origin));
}
