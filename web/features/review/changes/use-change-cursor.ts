import { type RefObject, useLayoutEffect, useMemo, useRef, useState } from 'react';
import type { ChangeEdit, Decision, ReviewedChange } from '../../../../shared/schemas/proposals.ts';
import { useCommands } from '../../../ui/commands.ts';
import { dropTyped, type Editor, typedEditors } from '../../../ui/typed.ts';
import { isTouched } from '../../../ui/validity/validity-fields.tsx';
import { type Refusal, saveEdit } from '../draft.ts';
import { withMove } from './card-lines.ts';
import { replacementToggle } from './replacement.ts';
import {
  decisionEdit,
  editorName,
  isEditable,
  isEditorOf,
  itemsEdit,
  linesOf,
  type Stop,
  sameStop,
  stopOfEditor,
  stopsOf,
} from './stops.ts';
import { originalOf, suggestionsOf } from './wordings.ts';

/** `reveal` asks the stop to take the focus and scroll itself or its flags into view, which a click must not cause. */
export type Cursor = Stop & { reveal?: true | 'flags' };

export type OpenEditor = Stop & Pick<Editor, 'name' | 'asked' | 'close'>;

/** What a change's controls can do. Its identity never changes, so rows can be memoised. */
export interface ChangeActions {
  point: (stop: Stop) => void;
  showFlags: (changeId: string) => void;
  decide: (stop: Stop, decision: Decision) => void;
  moveLine: (stop: Stop, by: -1 | 1) => void;
  save: (stop: Stop, edit: ChangeEdit | null) => void;
  openEditor: (stop: Stop) => void;
  /** Saves `edit` unless it is null. */
  closeEditor: (stop: Stop, edit: ChangeEdit | null) => void;
}

export interface ChangeCursor {
  cursor: Cursor;
  editors: OpenEditor[];
  actions: ChangeActions;
}

interface Options {
  proposalId: string;
  changes: ReviewedChange[];
  refusals: Refusal[];
  visible: boolean;
  writable: boolean;
}

/** The editors that held unsaved or refused text when the person left the proposal. */
function leftOpen(proposalId: string, refusals: Refusal[]): (Stop & { asked: number })[] {
  const refused = refusals
    .filter(({ edit }) => edit.content ?? edit.items ?? isTouched(edit))
    .map((stop) => editorName(proposalId, stop));
  const names = new Set([...typedEditors().filter(isEditorOf(proposalId)), ...refused]);
  return [...names].map((name) => ({ ...stopOfEditor(name), asked: 0 }));
}

/** The place that the keys act on, the open editors, and the keys themselves. */
export function useChangeCursor({ proposalId, changes, refusals, visible, writable }: Options): ChangeCursor {
  const [wanted, setCursor] = useState<Cursor>({ changeId: changes[0]?.id ?? '' });
  const [opened, setEditors] = useState(() => leftOpen(proposalId, refusals));
  const latest = useRef(changes);
  useLayoutEffect(() => {
    latest.current = changes;
  });

  const actions = useMemo((): ChangeActions => {
    const changeAt = (stop: Stop): ReviewedChange | undefined => latest.current.find(({ id }) => id === stop.changeId);
    const openEditor = (stop: Stop): void =>
      setEditors((open) => {
        const asked = (open.find((other) => sameStop(other, stop))?.asked ?? 0) + 1;
        return [...open.filter((other) => !sameStop(other, stop)), { ...stop, asked }];
      });
    function save(stop: Stop, edit: ChangeEdit | null): void {
      if (edit) void saveEdit(proposalId, stop.changeId, edit);
    }
    return {
      save,
      openEditor,
      point: (stop) => setCursor((cursor) => (sameStop(cursor, stop) ? cursor : stop)),
      showFlags: (changeId) => setCursor({ changeId, reveal: 'flags' }),
      decide(stop, decision) {
        const change = changeAt(stop);
        if (change) save(stop, decisionEdit(change, stop, decision));
      },
      moveLine(stop, by) {
        const change = changeAt(stop);
        if (change?.op !== 'replace_card' || stop.lineKey === undefined) return;
        save(stop, itemsEdit(change, withMove(linesOf(change), stop.lineKey, by)));
        setCursor({ ...stop, reveal: true });
      },
      closeEditor(stop, edit) {
        dropTyped((editor) => editor === editorName(proposalId, stop));
        setEditors((open) => open.filter((other) => !sameStop(other, stop)));
        setCursor({ ...stop, reveal: true });
        if (!edit) return;
        void saveEdit(proposalId, stop.changeId, { ...edit, decision: 'accept' }).then((saved) => {
          // The editor opens on the refused text, so nothing that was typed is lost.
          if (!saved) openEditor({ changeId: stop.changeId });
        });
      },
    };
  }, [proposalId]);

  const stops = useMemo(() => stopsOf(changes), [changes]);
  const exists = (stop: Stop): boolean => stops.some((other) => sameStop(other, stop));
  const cursor = exists(wanted)
    ? wanted
    : (stops.find((stop) => stop.changeId === wanted.changeId) ?? stops[0] ?? wanted);
  const editors = useMemo(
    () =>
      opened
        .filter(({ changeId, lineKey }) =>
          // A skipped card shows no lines.
          changes.some(({ id, decision }) => id === changeId && (lineKey === undefined || decision === 'accept')),
        )
        .map(({ changeId, lineKey, asked }) => {
          const stop = { changeId, lineKey };
          return { ...stop, asked, name: editorName(proposalId, stop), close: () => actions.closeEditor(stop, null) };
        }),
    [opened, changes, proposalId, actions],
  );
  const index = stops.findIndex((stop) => sameStop(stop, cursor));
  const change = changes.find(({ id }) => id === cursor.changeId);

  const goTo = (stop: Stop | undefined): void => setCursor({ ...(stop ?? cursor), reveal: true });
  function decideAndAdvance(decision: Decision): void {
    actions.decide(cursor, decision);
    const leavesCard = decision === 'reject' && cursor.lineKey === undefined;
    goTo(stops.slice(index + 1).find((stop) => stop.asks && !(leavesCard && stop.changeId === cursor.changeId)));
  }

  const decides = visible && writable;
  const onLine = decides && cursor.lineKey !== undefined;
  const replacement = change && replacementToggle(change);
  // An open editor holds the wording, and would write over another.
  const rewords = decides && change?.decision === 'accept' && !editors.some((open) => sameStop(open, cursor));
  const reword = (edit: ChangeEdit | undefined): false | (() => void) =>
    edit?.content !== undefined && (() => actions.save(cursor, edit));
  useCommands({
    nextChange: visible && (() => goTo(stops[index + 1])),
    previousChange: visible && (() => goTo(stops[index - 1])),
    accept: decides && (() => decideAndAdvance('accept')),
    skip: decides && (() => decideAndAdvance('reject')),
    edit: decides && change && isEditable(change) && (() => actions.openEditor(cursor)),
    replaceOlder: decides && replacement && (() => actions.save(cursor, replacement)),
    takeSuggestion: rewords && reword(suggestionsOf(change)[0]),
    restoreWording: rewords && reword({ content: originalOf(change) }),
    moveLineUp: onLine && (() => actions.moveLine(cursor, -1)),
    moveLineDown: onLine && (() => actions.moveLine(cursor, 1)),
  });

  return { cursor, editors, actions };
}

/** A ref for the element of a stop, which takes the focus when a key brings the cursor there. */
export function useReveal<Element extends HTMLElement>(cursor: Cursor | undefined): RefObject<Element | null> {
  const element = useRef<Element>(null);
  useLayoutEffect(() => {
    if (!cursor?.reveal) return;
    element.current?.focus({ preventScroll: true });
    const isTall = (element.current?.offsetHeight ?? 0) > innerHeight / 2;
    element.current?.scrollIntoView({ block: isTall ? 'start' : 'nearest' });
    if (cursor.reveal === 'flags') element.current?.querySelector('.flags')?.scrollIntoView({ block: 'center' });
  }, [cursor]);
  return element;
}
