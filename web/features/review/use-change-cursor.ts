import { type RefObject, useLayoutEffect, useMemo, useRef, useState } from 'react';
import type { ChangeEdit, Decision, ReviewedChange } from '../../../shared/proposals.ts';
import { useCommands } from '../../ui/commands.ts';
import { withMove } from './card-lines.ts';
import { saveEdit } from './draft.ts';
import { replacementToggle } from './replacement.ts';
import { decisionEdit, isEditable, itemsEdit, linesOf, type Stop, sameStop, stopsOf } from './stops.ts';

/** `reveal` asks the stop to take the focus and scroll into view, which a click must not cause. */
export type Cursor = Stop & { reveal?: boolean };

/** What a change's controls can do. Its identity never changes, so rows can be memoised. */
export interface ChangeActions {
  point: (stop: Stop) => void;
  decide: (stop: Stop, decision: Decision) => void;
  moveLine: (stop: Stop, by: -1 | 1) => void;
  save: (stop: Stop, edit: ChangeEdit | null) => void;
  openEditor: (stop: Stop) => void;
  /** Saves `edit` unless it is null. */
  closeEditor: (stop: Stop, edit: ChangeEdit | null) => void;
}

export interface ChangeCursor {
  cursor: Cursor;
  editors: Stop[];
  actions: ChangeActions;
}

interface Options {
  proposalId: string;
  changes: ReviewedChange[];
  visible: boolean;
  writable: boolean;
}

/** The place that the keys act on, the open editors, and the keys themselves. */
export function useChangeCursor({ proposalId, changes, visible, writable }: Options): ChangeCursor {
  const [wanted, setCursor] = useState<Cursor>({ changeId: changes[0]?.id ?? '' });
  const [opened, setEditors] = useState<Stop[]>([]);
  const latest = useRef(changes);
  useLayoutEffect(() => {
    latest.current = changes;
  });

  const actions = useMemo((): ChangeActions => {
    const changeAt = (stop: Stop): ReviewedChange | undefined => latest.current.find(({ id }) => id === stop.changeId);
    const openEditor = (stop: Stop): void =>
      setEditors((open) => [...open.filter((other) => !sameStop(other, stop)), stop]);
    function save(stop: Stop, edit: ChangeEdit | null): void {
      if (edit) void saveEdit(proposalId, stop.changeId, edit);
    }
    return {
      save,
      openEditor,
      point: (stop) => setCursor((cursor) => (sameStop(cursor, stop) ? cursor : stop)),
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
  const editors = useMemo(() => opened.filter((stop) => stops.some((other) => sameStop(other, stop))), [opened, stops]);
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
  useCommands({
    nextChange: visible && (() => goTo(stops[index + 1])),
    previousChange: visible && (() => goTo(stops[index - 1])),
    accept: decides && (() => decideAndAdvance('accept')),
    skip: decides && (() => decideAndAdvance('reject')),
    edit: decides && change && isEditable(change) && (() => actions.openEditor(cursor)),
    replaceSimilar: decides && replacement && (() => actions.save(cursor, replacement)),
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
  }, [cursor]);
  return element;
}
