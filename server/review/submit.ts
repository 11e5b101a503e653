import { type Change, isNewFact } from '../../shared/changes.ts';
import type { HistoryKind } from '../../shared/history.ts';
import type { DroppedChange } from '../../shared/proposals.ts';
import { quoted } from '../../shared/text.ts';
import { insertProposal } from '../store/proposals.ts';
import type { Store } from '../store/store.ts';
import { applyChanges, planChanges } from './apply.ts';
import { assess, batchOf, upToDate } from './assess.ts';
import type { Actor, Draft } from './draft.ts';
import { askQuestions } from './identity/questions.ts';
import { mustWait } from './policy.ts';
import { closeObsolete } from './queue.ts';
import { askOf, asRepeat, joinWaitingReplacement, rememberAsks } from './repeats.ts';
import { titleOf } from './titles.ts';

// The three ways into the write path: wait for a person, apply at once, or let the policy choose.

export interface Queued {
  /** The new proposal; for a repeat the one that is waiting; for a no-op one that is already closed. */
  proposal_id: string;
  queued: boolean;
  dropped: DroppedChange[];
  question_ids: string[];
}

export interface Applied {
  /** `null` if the store already said all of it. */
  history_id: string | null;
  question_ids: string[];
}

/** Queues what is new in the draft. */
export function propose(store: Store, draft: Draft, { actor, via }: Actor): Queued {
  return store.write(() => {
    const question_ids = askQuestions(store, draft.questions ?? [], actor);
    const { fresh, dropped } = sift(store, draft.changes);
    const waiting = dropped.find(({ reason }) => reason === 'already_pending' || reason === 'joined_alternatives');
    if (fresh.length === 0 && waiting?.proposal_id)
      return { proposal_id: waiting.proposal_id, queued: false, dropped, question_ids };

    const changes = fresh.map(approveOnce);
    const proposal_id = insertProposal(store, {
      type: draft.type,
      title: titleOf(store, changes),
      author: actor,
      via,
      reason: draft.reason || null,
      window: draft.window ?? null,
      warnings: draft.warnings ?? [],
      question_ids,
      changes,
      patch: draft.patch,
    });
    rememberAsks(store, proposal_id, changes);
    return { proposal_id, queued: changes.length > 0, dropped, question_ids };
  });
}

/** Applies the draft without review, as a person's own act or by policy. */
export function applyNow(store: Store, draft: Draft, actor: Actor, kind: HistoryKind = 'edit'): Applied {
  const applied = store.write(() => {
    const question_ids = askQuestions(store, draft.questions ?? [], actor.actor);
    const decided = draft.changes.map((change) => ({
      change: upToDate(store, change),
      proposed: null,
      decision: 'accept' as const,
    }));
    const history_id = applyChanges(store, decided, { kind, ...actor, reason: draft.reason ?? null }, draft.window);
    return { history_id, question_ids };
  });
  closeObsolete(store);
  return applied;
}

/** An agent's write: the policy says whether it applies at once or waits. */
export function submit(store: Store, draft: Draft, agent: Actor): Applied | Queued {
  return store.write(() => {
    const { effective, conflicts } = planChanges(store, draft.changes);
    const waits = conflicts.length > 0 || mustWait(store, effective);
    return waits ? propose(store, draft, agent) : applyNow(store, draft, agent, 'policy');
  });
}

/** A person who approves a new candidate has reviewed it, and should not be asked again to promote it. */
function approveOnce(change: Change): Change {
  return isNewFact(change) && change.status === 'candidate' ? { ...change, status: 'active' } : change;
}

/** Separates what is new from what the store already says, what is already waiting, and what was rejected. */
function sift(store: Store, changes: readonly Change[]): { fresh: Change[]; dropped: DroppedChange[] } {
  const batch = batchOf(changes);
  const seen = new Set<string>();
  const fresh: Change[] = [];
  const dropped: DroppedChange[] = [];
  for (const change of changes) {
    const { fingerprint, text } = askOf(change);
    const isRedundant = seen.has(fingerprint) || assess(store, change, batch).write === null;
    seen.add(fingerprint);
    const drop: DroppedChange | null = isRedundant
      ? { reason: 'no_effect', proposal_id: null, message: `${quoted(text || 'The card')} would change nothing.` }
      : (asRepeat(store, change) ?? joinWaitingReplacement(store, change));
    if (drop) dropped.push(drop);
    else fresh.push(change);
  }
  return { fresh, dropped };
}
