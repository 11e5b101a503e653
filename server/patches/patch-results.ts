import type { Change, ChangeOf } from '../../shared/changes/changes.ts';
import { MemdeskError } from '../../shared/errors.ts';
import { type PatchType, patchSchemaName } from '../../shared/patch-types.ts';
import type { Conflict } from '../../shared/schemas/errors.ts';
import type { DroppedChange, Flag } from '../../shared/schemas/proposals.ts';
import { planChanges } from '../review/apply.ts';
import { flagsOn } from '../review/checks/report.ts';
import type { Actor } from '../review/draft.ts';
import { rejectionSieve, siftAll } from '../review/proposals/repeats.ts';
import { type Delivery, type Mode, submit } from '../review/submit.ts';
import type { NewQuestion } from '../store/ledger/questions.ts';
import type { Store } from '../store/store.ts';
import { countRowsNaming } from '../store/tables/counts.ts';
import type { PatchDraft } from './compile.ts';

/** What an `apply-*` command or tool answers, in the shape that hermes-local-memory gives it. */
export interface PatchResult extends Partial<Delivery> {
  mode: string;
  schema: string;
  validation: { valid: boolean; errors: string[]; warnings: string[] };
  /** An empty list unless the patch was applied. */
  writes: Record<string, unknown> | [];
  /** The changes that have an effect. */
  changes: (Change & { flags: Flag[] })[];
  patch?: unknown;
  human_prompts?: NewQuestion[];
}

/** The `mode` of a result. An agent asked to apply, whatever the policy then did. */
export function modeName(mode: Mode): string {
  return mode === 'policy' ? 'apply' : mode;
}

/** Runs a patch. One that is invalid, or written against a card that has since changed, is a result and not a failure. */
export function runPatch(
  store: Store,
  type: PatchType,
  patch: unknown,
  compile: () => PatchDraft,
  mode: Mode,
  actorOf: (draft: PatchDraft) => Actor,
): PatchResult {
  const result: PatchResult = {
    mode: modeName(mode),
    schema: patchSchemaName(type),
    validation: { valid: true, errors: [], warnings: [] },
    writes: [],
    changes: [],
    ...(type === 'consolidation' && { patch }),
    ...(type === 'peer-review' && { human_prompts: [] }),
  };
  const refused = (errors: string[]): PatchResult => ({
    ...result,
    validation: { valid: false, errors, warnings: [] },
  });
  try {
    // Flags take a search each, so they are worked out before the write lock is taken.
    const { draft, conflicts, changes, writes, rejected } = store.read(() => examine(store, compile()));
    if (conflicts.length > 0 && mode !== 'propose') return refused(conflictErrors(conflicts));
    const delivery = submit(store, { ...draft, suggested: true }, actorOf(draft), mode);
    return {
      ...result,
      validation: { ...result.validation, warnings: draft.warnings ?? [] },
      writes: delivery.status === 'applied' ? writes : [],
      changes,
      ...(draft.questions && { human_prompts: draft.questions }),
      ...(rejected.length > 0 && { dropped: rejected }),
      ...delivery,
    };
  } catch (error) {
    if (error instanceof MemdeskError && error.details?.errors) return refused(error.details.errors);
    if (error instanceof MemdeskError && error.details?.conflicts)
      return refused(conflictErrors(error.details.conflicts));
    throw error;
  }
}

function conflictErrors(conflicts: readonly Conflict[]): string[] {
  return conflicts.map(({ message }) => `conflict: ${message} Build a new packet.`);
}

interface Examined extends Pick<PatchResult, 'changes' | 'writes'> {
  draft: PatchDraft;
  conflicts: Conflict[];
  rejected: DroppedChange[];
}

function examine(store: Store, draft: PatchDraft): Examined {
  const { fresh, dropped } = siftAll(draft.changes, rejectionSieve(store));
  const { effective, conflicts } = planChanges(store, fresh);
  return {
    draft,
    conflicts,
    rejected: dropped,
    changes: effective.map((change) => ({ ...change, flags: flagsOn(store, change) })),
    writes: writesOf(store, { ...draft, changes: fresh }, effective),
  };
}

/** Counted before the changes are applied, while the rows that a merge moves are still where they were. */
function writesOf(
  store: Store,
  { type, changes, questions = [], agentId }: PatchDraft,
  effective: Change[],
): Record<string, unknown> {
  const count = (test: (change: Change) => boolean): number => effective.filter(test).length;
  const having = (status: string): number =>
    count((change) => change.op === 'set_fact_status' && change.status === status);
  const replaced = count(({ op }) => op === 'replace_fact');
  const added = count(({ op }) => op === 'add_fact') + replaced;
  const card = changes.find((change) => change.op === 'replace_card');
  const curation = {
    facts_promoted: having('active'),
    facts_superseded: having('superseded') + replaced,
    facts_retracted: having('retracted'),
    card_replaced: card !== undefined,
  };
  switch (type) {
    case 'consolidation':
      return { ...curation, facts_added: added };
    case 'reflection':
      return { candidate_facts_added: added, summaries_added: count(({ op }) => op === 'add_summary') };
    case 'card-review':
      return { card_replaced: true, before_count: card?.base.length, after_count: card?.items.length };
    case 'peer-review': {
      const merges = effective.filter((change) => change.op === 'merge_peers');
      return {
        aliases_moved: count(({ op }) => op === 'move_alias'),
        human_prompts_recorded: questions.length,
        ...(changes.some(({ op }) => op === 'merge_peers') && {
          peers_merged: merges.length,
          peer_merge_results: merges.map((merge) => mergeResult(store, merge, effective, agentId)),
        }),
      };
    }
    default:
      return curation;
  }
}

function mergeResult(store: Store, merge: ChangeOf<'merge_peers'>, changes: Change[], agentId?: string): object {
  const { from_peer_id: id } = merge;
  const moved = countRowsNaming(store, id, agentId);
  // Aliases move before peers merge.
  for (const change of changes) {
    if (change.op === 'move_alias')
      moved.aliases += Number(change.to_peer_id === id) - Number(change.from_peer_id === id);
  }
  return {
    source_peer_id: id,
    target_peer_id: merge.to_peer_id,
    deleted: true,
    source_alias_added: merge.keep_source_alias,
    moved,
  };
}
