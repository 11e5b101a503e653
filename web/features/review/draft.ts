import { useMemo, useSyncExternalStore } from 'react';
import type { ChangeEdit, Decision, Proposal, ReviewedChange } from '../../../shared/proposals.ts';
import { call, hasCode } from '../../api/client.ts';
import { queryClient, refreshAll, routeQuery } from '../../api/queries.ts';
import { type Cell, createCell } from '../../ui/cell.ts';

interface UnsavedEdit {
  changeId: string;
  edit: ChangeEdit;
}

export interface DraftFailure extends Partial<UnsavedEdit> {
  error: unknown;
}

/** What this page knows about a proposal that the server does not. */
interface Draft {
  /** Shown at once, and sent in order. */
  unsaved: UnsavedEdit[];
  /** The revision that the person opened, moved on only by their own acts. Approval names it. */
  seen: number;
  /** The proposal is being applied, rejected, rebased, undone or reopened. */
  busy: boolean;
  failure: DraftFailure | null;
}

// Outside React, so that saving goes on when the person moves to another proposal.
const drafts = new Map<string, Cell<Draft>>();
let lastRequest: Promise<unknown> = Promise.resolve();

addEventListener('beforeunload', (event) => {
  if ([...drafts.values()].some((draft) => draft.get().unsaved.length > 0)) event.preventDefault();
});

function keyOf(id: string): readonly unknown[] {
  return routeQuery('proposal', { params: { id } }).queryKey;
}

function cached(id: string): Proposal | undefined {
  return queryClient.getQueryData<Proposal>(keyOf(id));
}

function latestRevision(id: string): number {
  return cached(id)?.revision ?? 0;
}

function draftOf(id: string): Cell<Draft> {
  const draft =
    drafts.get(id) ?? createCell<Draft>({ unsaved: [], seen: latestRevision(id), busy: false, failure: null });
  drafts.set(id, draft);
  return draft;
}

function update(id: string, fields: Partial<Draft>): void {
  draftOf(id).set({ ...draftOf(id).get(), ...fields });
}

/** Runs `request` after every earlier one. It must not throw. */
function inTurn<Result>(request: () => Promise<Result>): Promise<Result> {
  const result = lastRequest.then(request);
  lastRequest = result;
  return result;
}

async function remember(proposal: Proposal): Promise<void> {
  // A read that began before this write would put the older proposal back.
  await queryClient.cancelQueries({ queryKey: keyOf(proposal.id) });
  queryClient.setQueryData(keyOf(proposal.id), proposal);
}

/** Shows an edit at once and saves it in its turn. Resolves to whether it was saved. */
export function saveEdit(id: string, changeId: string, edit: ChangeEdit): Promise<boolean> {
  const draft = draftOf(id);
  const entry = { changeId, edit };
  const { unsaved, failure } = draft.get();
  // Another change's failure stays up: the person may have typed on without noticing it.
  const otherFailure = failure?.changeId !== undefined && failure.changeId !== changeId ? failure : null;
  update(id, { unsaved: [...unsaved, entry], failure: otherFailure });

  return inTurn(async () => {
    const waiting = draft.get().unsaved;
    if (!waiting.includes(entry)) return draft.get().failure === null;
    // Decisions that piled up behind the last request go in one.
    const runEnd = waiting.findIndex((other) => !isDecisionAlone(other));
    const run = isDecisionAlone(entry) ? waiting.slice(0, runEnd < 0 ? undefined : runEnd) : [entry];
    const settle = (fields: Partial<Draft>): void =>
      update(id, { ...fields, unsaved: draft.get().unsaved.filter((other) => !run.includes(other)) });

    const revision = latestRevision(id);
    try {
      const proposal = await (run.length > 1
        ? call('decideChanges', { params: { id }, body: { decisions: decisionsOf(run), revision } })
        : call('editChange', { params: { id, change: changeId }, body: { ...edit, revision } }));
      await remember(proposal);
      settle(draft.get().seen === revision ? { seen: proposal.revision } : {});
      return true;
    } catch (error) {
      await queryClient.invalidateQueries({ queryKey: keyOf(id) });
      settle({ failure: { ...entry, error } });
      return false;
    }
  });
}

function isDecisionAlone({ edit }: UnsavedEdit): boolean {
  return Object.keys(edit).join() === 'decision';
}

function decisionsOf(run: UnsavedEdit[]): Record<string, Decision> {
  return Object.fromEntries(run.map(({ changeId, edit }) => [changeId, edit.decision ?? 'accept']));
}

/** Acts on the whole proposal once its edits are saved. Resolves to null, with the failure shown, if it did not happen. */
export async function act(id: string, request: (seen: number) => Promise<Proposal>): Promise<Proposal | null> {
  const draft = draftOf(id);
  if (draft.get().busy) return null;
  update(id, { busy: true, failure: null });

  return inTurn(async () => {
    try {
      // An edit made just before was refused, so the proposal is not what the person meant.
      if (draft.get().failure) return null;
      const proposal = await request(draft.get().seen);
      await remember(proposal);
      update(id, { seen: proposal.revision });
      void refreshAll();
      return proposal;
    } catch (error) {
      await refreshAll();
      update(id, { failure: { error }, ...(hasCode(error, 'conflict') && { seen: latestRevision(id) }) });
      return null;
    } finally {
      update(id, { busy: false });
    }
  });
}

export function acknowledge({ id, revision }: Proposal): void {
  update(id, { seen: revision, failure: null });
}

export function dismissFailure(id: string): void {
  update(id, { failure: null });
}

function withEdit(change: ReviewedChange, edit: ChangeEdit): ReviewedChange {
  // What a replacement turns the change into is the server's to say.
  if (edit.replaces !== undefined) return change;
  const rewrites = edit.content !== undefined || edit.items !== undefined;
  return Object.assign({ ...change }, edit, { proposed: change.proposed ?? (rewrites ? change : null) });
}

export interface DraftView extends Pick<Draft, 'busy' | 'failure'> {
  /** The proposal's changes with the unsaved edits on top. */
  changes: ReviewedChange[];
  saving: boolean;
  changedElsewhere: boolean;
}

export function useDraft(rendered: Proposal): DraftView {
  // The query tells its readers a moment late. In that moment a saved edit would be in neither place, and the next
  // edit of a card would be built without it.
  const proposal = cached(rendered.id) ?? rendered;
  const draft = draftOf(proposal.id);
  const { unsaved, seen, busy, failure } = useSyncExternalStore(draft.subscribe, draft.get);
  const changes = useMemo(
    () =>
      proposal.changes.map((change) =>
        unsaved.reduce(
          (edited, { changeId, edit }) => (changeId === change.id ? withEdit(edited, edit) : edited),
          change,
        ),
      ),
    [proposal.changes, unsaved],
  );
  const saving = unsaved.length > 0;
  const changedElsewhere = proposal.status === 'pending' && !saving && !busy && proposal.revision !== seen;
  return { changes, saving, changedElsewhere, busy, failure };
}
