import { createContext, useContext, useSyncExternalStore } from 'react';
import { onWrite } from '../api/client.ts';
import { createCell } from './cell.ts';
import { useCommands } from './commands.ts';

/** How to take back the last thing that this page wrote, if that can be done. */
const lastAct = createCell<(() => void) | null>(null);

// Whatever is written next is the last act, so the key cannot reach past one that offers no undo.
onWrite(() => lastAct.set(null));

export function offerUndo(undo: (() => void) | null): void {
  lastAct.set(undo);
}

export function useLastAct(): (() => void) | null {
  return useSyncExternalStore(lastAct.subscribe, lastAct.get);
}

/** False for the item that a list opened by itself. */
export const IsChosen = createContext(true);

/**
 * Gives the undo key to the last act or, failing that, to `undoOpen` if the person chose the open item.
 * Returns the hint for that item's button.
 */
export function useUndoKey(undoOpen: (() => void) | false = false): 'undo' | undefined {
  const undoLast = useLastAct();
  const isChosen = useContext(IsChosen);
  useCommands({ undo: undoLast ?? (isChosen && undoOpen) });
  return !undoLast && isChosen ? 'undo' : undefined;
}
