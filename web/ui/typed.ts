import { useState, useSyncExternalStore } from 'react';
import { undelivered } from '../api/delivery.ts';
import { keepInTab, keptInTab } from '../api/tab-storage.ts';
import { createCell } from './cell.ts';

type Fields = Record<string, unknown>;

const restored = (keptInTab('typed') ?? []) as { editor: string; fields: Fields; opening?: unknown }[];

// What has been typed and neither saved nor cancelled, by editor and field. It is kept outside React, so that it is
// there again when the person comes back.
const typed = createCell<ReadonlyMap<string, Fields>>(new Map(restored.map(({ editor, fields }) => [editor, fields])));
const openings = new Map(restored.map(({ editor, opening }) => [editor, opening]));

/** The browser stores no one's facts, except while the act that was to save them has not arrived. */
function keepIfUndelivered(): void {
  const editors = [...typed.get()].map(([editor, fields]) => ({ editor, fields, opening: openings.get(editor) }));
  keepInTab('typed', undelivered.get() && editors.length > 0 ? editors : undefined);
}
typed.subscribe(keepIfUndelivered);
undelivered.subscribe(keepIfUndelivered);

addEventListener('beforeunload', (event) => {
  if (typed.get().size > 0) event.preventDefault();
});

/** Forgets what was typed in each editor whose name passes the test. */
export function dropTyped(isDropped: (editor: string) => boolean = () => true): void {
  for (const editor of openings.keys()) if (isDropped(editor)) openings.delete(editor);
  typed.set(new Map([...typed.get()].filter(([editor]) => !isDropped(editor))));
}

/** Forgets what came back with a reload, once it is known to have been saved. */
export function dropRestored(): void {
  dropTyped((editor) => restored.some((one) => one.editor === editor));
}

/** The names of the editors that hold unsaved work. */
export function typedEditors(): string[] {
  return [...typed.get().keys()];
}

export function useHasTyped(isAsked: (editor: string) => boolean): boolean {
  return useSyncExternalStore(typed.subscribe, () => typedEditors().some(isAsked));
}

/**
 * The state of one field of an editor. An editor's name says what it edits, and is the same on each visit.
 * Without a name, nothing is kept.
 */
export function useTyped<Value>(
  editor: string | undefined,
  field: string,
  initial: Value,
): [Value, (value: Value) => void] {
  const [value, setValue] = useState(() => (typed.get().get(editor ?? '')?.[field] as Value | undefined) ?? initial);
  function type(next: Value): void {
    setValue(next);
    if (editor === undefined) return;
    const { [field]: _old, ...others } = typed.get().get(editor) ?? {};
    const fields = next === initial ? others : { ...others, [field]: next };
    const all = new Map(typed.get()).set(editor, fields);
    if (Object.keys(fields).length === 0) all.delete(editor);
    typed.set(all);
  }
  return [value, type];
}

/** What the editor opened on. Saving names it, so that a later write is a conflict and is not overwritten. */
export function useOpenedOn<Value>(editor: string, present: Value): Value {
  const [opened] = useState(() => {
    if (!typed.get().has(editor) || !openings.has(editor)) openings.set(editor, present);
    return openings.get(editor) as Value;
  });
  return opened;
}

export interface Editor {
  name: string;
  isOpen: boolean;
  /** Rises each time the person asks for it. One that is only back with its text has 0, and leaves the keys alone. */
  asked: number;
  open: () => void;
  close: () => void;
  /** Closes once the save has worked, even if the person has moved on by then. */
  closeAfter: <Reply>(saving: Promise<Reply>) => Promise<Reply>;
}

/** An editor that is open from the start if it was left with unsaved work. */
export function useEditor(name: string): Editor {
  const [asked, setAsked] = useState(() => (typed.get().has(name) ? 0 : null));
  function close(): void {
    dropTyped((editor) => editor === name);
    setAsked(null);
  }
  async function closeAfter<Reply>(saving: Promise<Reply>): Promise<Reply> {
    const reply = await saving;
    close();
    return reply;
  }
  return { name, isOpen: asked !== null, asked: asked ?? 0, open: () => setAsked((asked ?? 0) + 1), close, closeAfter };
}
