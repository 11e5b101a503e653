import { type Change, isNewFact } from '../../../shared/changes/changes.ts';
import { shareOf } from '../../../shared/schemas/sharing.ts';
import type { PatchDraft } from '../../patches/compile.ts';
import type { PatchResult } from '../../patches/patch-results.ts';
import { statusChange } from '../../review/ops/facts.ts';
import { type Mode, submit } from '../../review/submit.ts';
import type { Store } from '../../store/store.ts';
import { getFact } from '../../store/tables/facts.ts';
import { notesInSession } from '../../store/tables/sessions.ts';
import { getSetting } from '../../store/tables/settings.ts';
import type { Caller } from '../caller.ts';
import { repoIdAt } from '../repository.ts';
import { REPOSITORY_KINDS } from './sharing.ts';
import { actorOf } from './tool.ts';

// Behind an MCP client no nightly job promotes what reflection finds, so a candidate would never reach a prompt.

const REASON = 'Found by reflection. It stays out of the prompt unless you approve it.';

/** A hooked session's facts are active ones, and those about the work belong to its repository. */
export function asFactsOfSession(store: Store, draft: PatchDraft, sessionId: string): PatchDraft {
  const { folder } = notesInSession(store, sessionId);
  const repoId = folder && repoIdAt(folder);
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

/** For a client without hooks, whose candidates apply as any agent's do. */
export function askToPromote(store: Store, caller: Caller, { status, changes }: PatchResult): void {
  const stored =
    status === 'applied'
      ? changes.flatMap((change) => (change.op === 'add_fact' && getFact(store, change.fact_id)) || [])
      : [];
  const promotions = stored.filter((fact) => fact.status === 'candidate').map((fact) => statusChange(fact, 'active'));
  if (promotions.length > 0)
    submit(store, { type: 'candidate-review', changes: promotions, reason: REASON }, actorOf(caller), 'policy');
}
