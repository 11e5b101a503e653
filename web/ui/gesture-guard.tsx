import { type ReactElement, type SyntheticEvent, useEffect, useSyncExternalStore } from 'react';
import { createPortal } from 'react-dom';
import { beginGesture, coveredSpot, endGesture, ignore, ignored, type Spot } from './gestures.ts';
import './gesture-guard.css';

const OPTIONS = '[role=option], [role=menuitem]';
const CONTROLS = `button, a, label, [type=checkbox], ${OPTIONS}`;
const NOTE_MS = 2500;
const NOTES = { click: 'A double click counts once.', key: 'A double press counts once. Press again to go on.' };

/** The whole of a button, and some room around the pointer. A second tap lands further off than a second click does. */
function spotOf({ pointerType, clientX: x, clientY: y }: PointerEvent, button: Element | null): Spot {
  const reach = pointerType === 'touch' ? 32 : 12;
  const box = button?.getBoundingClientRect() ?? new DOMRect(x, y);
  const [left, top] = [Math.min(box.left, x - reach), Math.min(box.top, y - reach)];
  return { left, top, width: Math.max(box.right, x + reach) - left, height: Math.max(box.bottom, y + reach) - top };
}

function noteClick(event: PointerEvent): void {
  const { target, pointerType } = event;
  if (!(target instanceof Element) || target.matches('.click-cover')) return;
  // A key's click has no pointer. An option acts when the mouse is let go, and may be gone before its click.
  if (event.type === 'click' ? event.detail === 0 : pointerType !== 'mouse' || !target.closest(OPTIONS)) return;
  const isControl = target.closest(CONTROLS) !== null || target.matches('.dialog-backdrop');
  if (isControl && !target.closest('[data-repeats]'))
    beginGesture(spotOf(event, target.closest('button')), event.timeStamp);
  else endGesture();
}

/** Covers the place of each click for a moment, and says when a gesture was cut short. The shell renders it, once. */
export function GestureGuard(): ReactElement {
  const spot = useSyncExternalStore(coveredSpot.subscribe, coveredSpot.get);
  const note = useSyncExternalStore(ignored.subscribe, ignored.get);
  useEffect(() => {
    const listening = new AbortController();
    for (const type of ['click', 'pointerup'] as const)
      addEventListener(type, noteClick, { capture: true, signal: listening.signal });
    return () => listening.abort();
  }, []);
  useEffect(() => {
    const timer = setTimeout(() => ignored.set(null), NOTE_MS);
    return () => clearTimeout(timer);
  }, [note]);

  const keepFocus = (event: SyntheticEvent): void => event.preventDefault();
  return createPortal(
    // A dialog makes all else inert, and closes on a click outside it, except in this layer.
    <div data-react-aria-top-layer aria-live="polite">
      {spot && (
        <div
          className="click-cover"
          aria-hidden
          style={spot}
          onPointerDown={(event) => ignore('click', event.timeStamp)}
          onMouseDown={keepFocus}
        />
      )}
      {note && <p className="gesture-note">{NOTES[note.what]}</p>}
    </div>,
    document.body,
  );
}
