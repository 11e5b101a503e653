import { type Change, isNewFact } from '../../../shared/changes/changes.ts';
import { shareOf } from '../../../shared/schemas/sharing.ts';
import type { PatchDraft } from '../../patches/compile.ts';
import type { Mode } from '../../review/submit.ts';
import type { Store } from '../../store/store.ts';
import { notesInSession } from '../../store/tables/sessions.ts';
import { getSetting } from '../../store/tables/settings.ts';
import { REPOSITORY_KINDS } from './sharing.ts';

// Behind a coding agent no nightly job promotes what reflection finds, so a candidate would never reach a prompt.

/** A hooked session's facts are active ones, and those about the work belong to its repository. */
export function asFactsOfSession(store: Store, draft: PatchDraft, sessionId: string): PatchDraft {
  const { repo_id: repoId } = notesInSession(store, sessionId);
  const asFact = (change: Change): Change => {
    if (!isNewFact(change)) return change;
    const isOfRepo = repoId && change.op === 'add_fact' && REPOSITORY_KINDS.includes(change.kind);
    return {
      ...change,
      status: 'active',
      ...(isOfRepo && { shares: [shareOf('repo', repoId)], shares_by_default: true }),
    };
  };
  return { ...draft, changes: draft.changes.map(asFact) };
}

/** Nobody asked for those facts to be remembered, so they wait, unless the person reviews nothing. */
export function modeOfSessionFacts(store: Store, hasFacts: boolean): Mode {
  return hasFacts && getSetting(store, 'review.policy') !== 'auto' ? 'propose' : 'policy';
}
