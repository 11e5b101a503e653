import { useMemo, useSyncExternalStore } from 'react';
import { MemdeskError } from '../../../shared/errors.ts';
import type { ChangeEdit, Decision, Proposal, ReviewedChange } from '../../../shared/schemas/proposals.ts';
import { sameLines } from '../../../shared/text/text.ts';
import { call, hasCode } from '../../api/client.ts';
import { queryClient, refreshAll, routeQuery } from '../../api/queries.ts';
import { keepInTab, keptInTab } from '../../api/tab-storage.ts';
import { type Cell, createCell } from '../../ui/cell.ts';
import { typedEditors } from '../../ui/typed.ts';
import { isEditorOf } from './changes/stops.ts';

interface UnsavedEdit {
  changeId: string;
  edit: ChangeEdit;
}

export interface Refusal extends UnsavedEdit {
  error: unknown;
}

/** What this page knows about a proposal that the server does not. */
interface Draft {
  /** Shown at once, and sent in order. */
  unsaved: UnsavedEdit[];
  /** The server is not answering, so the unsaved edits wait for it. */
  isStalled: boolean;
  /** Each stays until the person edits that change again, or goes on without it. */
  refusals: Refusal[];
  /** The revision that the person opened, moved on only by their own acts. A decision names it. */
  seen: number;
  /** The keys of flags that came after opening, and that the person caused or has been told of. */
  told: string[];
  /** The proposal is being applied, rejected, rebased, undone or reopened. */
  busy: boolean;
  /** Why the last of those did not happen. */
  failure: { error: unknown } | null;
}

const RETRY_MS = 1000;

// Outside React, so that saving goes on when the person moves to another proposal.
const drafts = new Map<string, Cell<Draft>>();
const lastRequests = new Map<string, Promise<unknown>>();

function isUnsaved({ unsaved, refusals }: Draft): boolean {
  return unsaved.length + refusals.length > 0;
}

addEventListener('beforeunload', (event) => {
  if ([...drafts.values()].some((draft) => isUnsaved(draft.get()))) event.preventDefault();
});

/** Whether the person has typed or decided something in the proposal that the store does not have. */
export function hasUnsavedWork(id: string): boolean {
  const draft = drafts.get(id)?.get();
  return (draft !== undefined && isUnsaved(draft)) || typedEditors().some(isEditorOf(id));
}

export async function whenSaved(id: string): Promise<void> {
  await lastRequests.get(id);
}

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
    drafts.get(id) ??
    createCell<Draft>({
      unsaved: [],
      isStalled: false,
      refusals: [],
      seen: latestRevision(id),
      told: [],
      busy: false,
      failure: null,
    });
  drafts.set(id, draft);
  return draft;
}

function update(id: string, fields: Partial<Draft>): void {
  draftOf(id).set({ ...draftOf(id).get(), ...fields });
  if (!fields.unsaved) return;
  const all = [...drafts]
    .map(([one, draft]) => [one, draft.get().unsaved] as const)
    .filter(([, edits]) => edits.length > 0);
  keepInTab('drafts', all.length > 0 ? all : undefined);
}

/** Runs `request` after every earlier one for the proposal. It must not throw. */
function inTurn<Result>(id: string, request: () => Promise<Result>): Promise<Result> {
  const result = whenSaved(id).then(request);
  lastRequests.set(id, result);
  return result;
}

async function untilAnswered(id: string, request: (stall: () => void) => Promise<Proposal>): Promise<Proposal> {
  const stall = (): void => update(id, { isStalled: true });
  for (;;) {
    try {
      return await request(stall);
    } catch (error) {
      if (!hasCode(error, 'unavailable')) throw error;
      stall();
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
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
  const { unsaved, refusals } = draft.get();
  // A refusal stays up past a decision on another change or card line: the person may have typed on without noticing it.
  const isOnLine = edit.items !== undefined && edit.decision === undefined;
  update(id, {
    unsaved: [...unsaved, entry],
    refusals: refusals.filter((refusal) => refusal.changeId !== changeId || isOnLine),
    failure: null,
  });

  return inTurn(id, async () => {
    const waiting = draft.get().unsaved;
    if (!waiting.includes(entry)) return !draft.get().refusals.some((refusal) => refusal.edit === edit);
    // Decisions that piled up behind the last request go in one.
    const runEnd = waiting.findIndex((other) => !isDecisionAlone(other));
    const run = isDecisionAlone(entry) ? waiting.slice(0, runEnd < 0 ? undefined : runEnd) : [entry];
    const settle = (fields: Partial<Draft>): void =>
      update(id, { ...fields, isStalled: false, unsaved: draft.get().unsaved.filter((other) => !run.includes(other)) });

    let revision = 0;
    try {
      const proposal = await untilAnswered(id, (stall) => {
        revision = latestRevision(id);
        return run.length > 1
          ? call('decideChanges', { params: { id }, body: { decisions: decisionsOf(run), revision } }, stall)
          : call('editChange', { params: { id, change: changeId }, body: { ...edit, revision } }, stall);
      });
      const edited = isDecisionAlone(entry) ? undefined : proposal.changes.find((change) => change.id === changeId);
      tell(id, edited?.flag_keys ?? []);
      await remember(proposal);
      settle(draft.get().seen === revision ? { seen: proposal.revision } : {});
      return true;
    } catch (error) {
      await queryClient.invalidateQueries({ queryKey: keyOf(id) });
      settle({ refusals: [...draft.get().refusals, ...run.map((refused) => ({ ...refused, error }))] });
      return false;
    }
  });
}

function isStoredIn({ changes }: Proposal, { changeId, edit }: UnsavedEdit): boolean {
  const { base: _base, allow_empty: _allowEmpty, ...fields } = edit;
  const stored: Record<string, unknown> = { ...changes.find(({ id }) => id === changeId) };
  return Object.entries(fields).every(([name, value]) => JSON.stringify(stored[name]) === JSON.stringify(value));
}

/** Goes on saving the edits that were unsaved when the page last went. Apply would otherwise store what was skipped. */
export function resumeDrafts(): void {
  for (const [id, edits] of (keptInTab('drafts') ?? []) as [string, UnsavedEdit[]][]) {
    void inTurn(id, async () => {
      const proposal = await untilAnswered(id, () => call('proposal', { params: { id } })).catch(() => null);
      if (proposal) await remember(proposal);
      // The first of them may have arrived, with only the reply lost.
      const { unsaved } = draftOf(id).get();
      const first = proposal?.status === 'pending' ? unsaved.findIndex((one) => !isStoredIn(proposal, one)) : -1;
      update(id, { unsaved: first < 0 ? [] : unsaved.slice(first), isStalled: false, seen: latestRevision(id) });
    });
    for (const { changeId, edit } of edits) void saveEdit(id, changeId, edit);
  }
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
  const { refusals } = draft.get();
  // It must not happen by itself, perhaps hours later, when the server is back.
  let hasStalled = draft.get().isStalled;
  const stopWatching = draft.subscribe(() => (hasStalled ||= draft.get().isStalled));

  return inTurn(id, async () => {
    stopWatching();
    try {
      if (hasStalled)
        throw new MemdeskError('unavailable', 'Memdesk was not answering, so this was not done. Try again.');
      // An edit made just before was refused, so the proposal is not what the person meant.
      if (draft.get().refusals.length > refusals.length) return null;
      const proposal = await request(draft.get().seen);
      await remember(proposal);
      void refreshAll();
      return proposal;
    } catch (error) {
      await refreshAll();
      update(id, { failure: { error } });
      // The refusal tells of one thing: an edit made elsewhere or, failing that, new flags.
      if (hasCode(error, 'conflict') && draft.get().seen === latestRevision(id)) tell(id, cached(id)?.flag_keys ?? []);
      else if (hasCode(error, 'conflict')) update(id, { seen: latestRevision(id) });
      return null;
    } finally {
      update(id, { busy: false });
    }
  });
}

/** Rebasing is no sign that the person has read someone else's edit, so that notice stays. */
export async function rebase({ id, revision: shown }: Proposal): Promise<void> {
  await act(id, async (seen) => {
    const revision = Math.max(seen, shown);
    const proposal = await call('rebase', { params: { id }, body: { revision } });
    if (seen === revision) update(id, { seen: proposal.revision });
    return proposal;
  });
}

export function acknowledge({ id, revision }: Proposal): void {
  update(id, { seen: revision, failure: null });
}

export function tell(id: string, flagKeys: string[]): void {
  if (flagKeys.length > 0) update(id, { told: [...new Set([...draftOf(id).get().told, ...flagKeys])] });
}

export function dismissRefusals(id: string): void {
  update(id, { refusals: [] });
}

export function dismissFailure(id: string): void {
  update(id, { failure: null });
}

function withEdit(change: ReviewedChange, edit: ChangeEdit): ReviewedChange {
  // What a replacement turns the change into is the server's to say.
  if (edit.replaces !== undefined) return change;
  const rewrites = edit.content !== undefined || edit.items !== undefined;
  const proposed = change.proposed ?? (rewrites ? change : null);
  return Object.assign({ ...change }, edit, { proposed }, edit.content !== undefined && unchecked(change));
}

/** Marks and suggestions are about the old wording. Its flags stay until the server has checked the new one. */
function unchecked({ flags }: ReviewedChange): Pick<ReviewedChange, 'flags' | 'checked'> {
  return { flags: flags.map((flag) => ({ ...flag, marks: undefined, suggestion: undefined })), checked: [] };
}

/** A guess, until the server has seen the edit. */
function wouldWrite(change: ReviewedChange): boolean {
  if (change.decision === 'reject') return false;
  return change.op === 'replace_card' ? !sameLines(change.base, change.items) : !change.noop;
}

export interface DraftView extends Pick<Draft, 'busy' | 'failure' | 'refusals' | 'told'> {
  /** The proposal's changes with the unsaved edits on top. */
  changes: ReviewedChange[];
  /** How many of them would write something. */
  writeCount: number;
  saving: boolean;
  /** The ids of the changes whose edits wait for the server to answer. */
  stalled: string[];
  changedElsewhere: boolean;
}

export function useDraft(rendered: Proposal): DraftView {
  // The query tells its readers a moment late. In that moment a saved edit would be in neither place, and the next
  // edit of a card would be built without it.
  const proposal = cached(rendered.id) ?? rendered;
  const draft = draftOf(proposal.id);
  const { unsaved, isStalled, seen, ...rest } = useSyncExternalStore(draft.subscribe, draft.get);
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
  const changedElsewhere = proposal.status === 'pending' && !saving && !rest.busy && proposal.revision !== seen;
  const stalled = isStalled ? unsaved.map(({ changeId }) => changeId) : [];
  const writeCount = saving ? changes.filter(wouldWrite).length : proposal.write_count;
  return { ...rest, changes, writeCount, saving, stalled, changedElsewhere };
}
