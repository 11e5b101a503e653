import { type RefObject, useEffect, useLayoutEffect, useRef } from 'react';
import { COMMANDS, type Command, keyOf, SHORTCUTS } from './keys.ts';

type Handlers = Partial<Record<Command, (() => void) | false | undefined>>;

const mounted: RefObject<Handlers>[] = [];

/** Handles commands while the caller is mounted. Pass false for one that does not apply now. The latest mount wins. */
export function useCommands(handlers: Handlers): void {
  const latest = useRef(handlers);
  useLayoutEffect(() => {
    latest.current = handlers;
  });
  useLayoutEffect(() => {
    mounted.unshift(latest);
    return () => void mounted.splice(mounted.indexOf(latest), 1);
  }, []);
}

/** What a command would do on the screen as it is, if anything. */
export function handlerOf(command: Command, canWrite: boolean): (() => void) | undefined {
  if (SHORTCUTS[command].writes && !canWrite) return undefined;
  return mounted.map(({ current }) => current[command]).find((handler) => typeof handler === 'function');
}

export function isField(target: EventTarget | null): boolean {
  return target instanceof Element && target.matches('input:not([type=checkbox], [type=radio]), textarea, select');
}

export function isDialogOpen(): boolean {
  return document.querySelector('[role=dialog]') !== null;
}

/** Turns key presses into commands. The shell calls it, once. */
export function useKeyboard(canWrite: boolean): void {
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent): void {
      // Autofill sends a keydown that is not a keyboard event.
      if (!event.key || event.isComposing || isDialogOpen()) return;
      const command = COMMANDS.find((name) => SHORTCUTS[name].key === keyOf(event));
      if (!command || (isField(event.target) && !SHORTCUTS[command].inFields)) return;
      const handler = handlerOf(command, canWrite);
      // Ctrl+Enter would otherwise press whichever button has the focus.
      if (handler || event.key === 'Enter') {
        event.preventDefault();
        event.stopPropagation();
      }
      if (!event.repeat || SHORTCUTS[command].repeats) handler?.();
    }
    addEventListener('keydown', onKeyDown, true);
    return () => removeEventListener('keydown', onKeyDown, true);
  }, [canWrite]);
}
