import { createCell } from './cell.ts';

// One gesture decides one thing. A decision puts something else under the pointer or the key, so the rest of a double
// click or a double press must reach nothing. Another key, or a click elsewhere, is a new gesture and never waits.

/** A little over the systems' default for a double click. */
const DOUBLE_MS = 550;
/** Nobody reads and answers faster than this. */
export const GLANCE_MS = 300;
/** How long after a gesture something that appears may be its result. */
const RESULT_MS = 5000;

export type Spot = Record<'left' | 'top' | 'width' | 'height', number>;

interface Gesture {
  made: string | Spot;
  at: number;
  until: number;
}

let last: Gesture | undefined;
let lifting: ReturnType<typeof setTimeout> | undefined;

/** The place of the last click, for as long as another there would be the same gesture. */
export const coveredSpot = createCell<Spot | null>(null);
/** What was last ignored. Each time is a new object. */
export const ignored = createCell<{ what: 'click' | 'key' } | null>(null);

function prolong(until: number): void {
  if (!last) return;
  last.until = Math.max(last.until, until);
  if (typeof last.made === 'string') return;
  coveredSpot.set(last.made);
  clearTimeout(lifting);
  lifting = setTimeout(() => coveredSpot.set(null), last.until - performance.now());
}

export function endGesture(): void {
  last = undefined;
  coveredSpot.set(null);
}

/** Notes a key, as the table writes it, or the place of a click. */
export function beginGesture(made: string | Spot, at: number): void {
  endGesture();
  last = { made, at, until: 0 };
  prolong(at + DOUBLE_MS);
}

export function continuesGesture(key: string, at: number): boolean {
  return last?.made === key && at < last.until;
}

/** A run of quick presses is one gesture, however long it is. */
export function ignore(what: 'click' | 'key', at: number): void {
  prolong(at + GLANCE_MS);
  ignored.set({ what });
}

/** Something that can be decided has appeared. After a slow reply, that may be just before an impatient second press. */
export function allowGlance(): void {
  const now = performance.now();
  if (last && now - last.at < RESULT_MS) prolong(now + GLANCE_MS);
}
