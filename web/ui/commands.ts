import { type RefObject, useEffect, useLayoutEffect, useRef } from 'react';
import { allowGlance, beginGesture, continuesGesture, endGesture, ignore } from './gestures.ts';
import { COMMANDS, type Command, keyOf, SHORTCUTS } from './keys.ts';

type Handlers = Partial<Record<Command, (() => void) | false | undefined>>;

const mounted: RefObject<Handlers>[] = [];
let drafting = true;

function decides(command: Command): boolean {
  return SHORTCUTS[command].writes === true && !(SHORTCUTS[command].drafts && drafting);
}

/** Handles commands while the caller is mounted. Pass false for one that does not apply now. The latest mount wins. */
export function useCommands(handlers: Handlers): void {
  const latest = useRef(handlers);
  useLayoutEffect(() => {
    latest.current = handlers;
  });
  const decisions = COMMANDS.filter((command) => handlers[command] && decides(command)).join();
  useLayoutEffect(() => {
    if (decisions !== '') allowGlance();
  }, [decisions]);
  useLayoutEffect(() => {
    mounted.unshift(latest);
    return () => void mounted.splice(mounted.indexOf(latest), 1);
  }, []);
}

/** For a screen with no draft, where accepting or skipping is the decision itself, so that two quick presses are one. */
export function useWithoutDraft(): void {
  useLayoutEffect(() => {
    drafting = false;
    return () => {
      drafting = true;
    };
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

/** The command of a key press, unless the key belongs to a dialog, a field or a form. */
function commandOf(event: KeyboardEvent): Command | undefined {
  const command = COMMANDS.find((name) => SHORTCUTS[name].key === keyOf(event));
  if (!command || isDialogOpen()) return undefined;
  const isTaken = isField(event.target) || (event.key === 'Enter' && isIn(event.target, 'form'));
  return isTaken && !SHORTCUTS[command].inFields ? undefined : command;
}

function isIn(target: EventTarget | null, selector: string): boolean {
  return target instanceof Element && target.closest(selector) !== null;
}

/** Whether the key presses whatever has the focus, or sends its form. */
function activates(event: KeyboardEvent): boolean {
  if (isIn(event.target, '[data-repeats]')) return false;
  if (event.key === ' ') return isIn(event.target, 'button, [type=checkbox]');
  return keyOf(event) === 'Mod+Enter' || (event.key === 'Enter' && !isIn(event.target, 'textarea'));
}

function swallow(event: KeyboardEvent): void {
  event.preventDefault();
  event.stopPropagation();
}

/** Turns key presses into commands, and keeps the rest of a gesture from everything. The shell calls it, once. */
export function useKeyboard(canWrite: boolean): void {
  useEffect(() => {
    // Such a key would otherwise go on to type itself into the field that it has just opened.
    let heldActs = false;

    function onKeyDown(event: KeyboardEvent): void {
      // Autofill sends a keydown that is not a keyboard event.
      if (!event.key || ['Control', 'Meta', 'Shift', 'Alt'].includes(event.key)) return;
      // The palette sends a copy of each key to its highlighted choice.
      if (!event.isTrusted && isIn(event.target, '[role=menu]')) return;
      // These keys are the input method's. Safari ends the composition first, and tells only by the code.
      // oxlint-disable-next-line typescript/no-deprecated
      if (event.isComposing || event.keyCode === 229) return event.stopPropagation();

      const command = commandOf(event);
      const handler = command && handlerOf(command, canWrite);
      const isDeciding = activates(event) || (command !== undefined && decides(command));
      const acts = isDeciding || (command !== undefined && !SHORTCUTS[command].repeats);
      if (event.repeat) {
        if (heldActs || acts) return swallow(event);
      } else if (isDeciding && canWrite && continuesGesture(keyOf(event), event.timeStamp)) {
        ignore('key', event.timeStamp);
        return swallow(event);
      } else {
        heldActs = acts;
        beginGesture(keyOf(event), event.timeStamp);
      }
      // Ctrl+Enter would otherwise press whichever button has the focus.
      if (handler || (command && event.key === 'Enter')) swallow(event);
      handler?.();
    }

    const listening = new AbortController();
    const options = { capture: true, signal: listening.signal };
    addEventListener('keydown', onKeyDown, options);
    // Text that was pasted or dictated lies between two presses, as typed text does.
    addEventListener('input', ({ target }) => isField(target) && !isIn(target, 'select') && endGesture(), options);
    return () => listening.abort();
  }, [canWrite]);
}
