import { useLayoutEffect, useRef, useState } from 'react';
import type { ReviewedChange } from '../../../shared/schemas/proposals.ts';
import { GLANCE_MS } from '../../ui/gestures.ts';

// Applying overrules the flags on the accepted changes, so each must have been on screen first.

const seen = new Set<string>();
/** When a flag joined a proposal that was already on screen. */
const cameAt = new Map<string, number>();

/** For the `data-flag` of a flag's element. */
export function flagName(proposalId: string, key: string): string {
  return `${proposalId} ${key}`;
}

function noteIfOnScreen(flag: Element): void {
  const frame = flag.closest('.virtual-list')?.getBoundingClientRect();
  const { top, bottom } = flag.getBoundingClientRect();
  const middle = (top + bottom) / 2;
  if (frame && middle > frame.top && middle < frame.bottom && !flag.closest('[data-inert]'))
    seen.add(flag.getAttribute('data-flag') ?? '');
}

const glances = new WeakMap<Element, ReturnType<typeof setTimeout>>();

/** A flag that is only scrolled past has not been seen, so it must stay for a moment. */
function noteAfterGlance({ target }: IntersectionObserverEntry): void {
  clearTimeout(glances.get(target));
  glances.set(target, setTimeout(noteIfOnScreen, GLANCE_MS, target));
}

const observer = new IntersectionObserver((entries) => entries.forEach(noteAfterGlance), { threshold: [0.6, 1] });

/** The ref of a flag's element. */
export function watchFlag(flag: HTMLElement | null): (() => void) | undefined {
  if (!flag) return undefined;
  observer.observe(flag);
  return () => observer.unobserve(flag);
}

/** For a change that the page has brought into view, whose flags may not all fit there. */
export function noteShown(proposalId: string, { flag_keys }: ReviewedChange): void {
  for (const key of flag_keys) seen.add(flagName(proposalId, key));
}

/** Those of the changes that have a flag which has not been on screen. */
export function withUnseenFlags(proposalId: string, changes: ReviewedChange[]): ReviewedChange[] {
  // What is on screen now is seen, however lately it came there.
  document.querySelectorAll('[data-flag]').forEach(noteIfOnScreen);
  const isSeen = (name: string): boolean =>
    seen.has(name) && performance.now() - (cameAt.get(name) ?? -Infinity) > GLANCE_MS;
  return changes.filter(({ flag_keys }) => !flag_keys.every((key) => isSeen(flagName(proposalId, key))));
}

/**
 * The accepted changes that gained a flag while the person was reading, and that they have not been told of.
 * The proposal may open from the cache, so what its first read brings is still part of opening it.
 */
export function useNewlyFlagged(
  proposalId: string,
  changes: ReviewedChange[],
  isRead: boolean,
  told: string[],
): ReviewedChange[] {
  const shown = useRef<Set<string>>(undefined);
  useLayoutEffect(() => {
    const keys = new Set(changes.flatMap(({ flag_keys }) => flag_keys));
    for (const key of keys)
      if (shown.current?.has(key) === false) cameAt.set(flagName(proposalId, key), performance.now());
    shown.current = keys;
  }, [proposalId, changes]);

  const [atOpening, setAtOpening] = useState<Set<string>>();
  if (isRead && !atOpening) setAtOpening(new Set(changes.flatMap(({ flag_keys }) => flag_keys)));
  const isNew = (key: string): boolean => atOpening?.has(key) === false && !told.includes(key);
  return changes.filter(({ decision, flag_keys }) => decision === 'accept' && flag_keys.some(isNew));
}
