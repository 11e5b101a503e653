import { type RefObject, useEffect, useRef } from 'react';

/** For a part of a page that a link leads to. Give the element a `tabIndex` of -1, so that it can take the focus. */
export function useLanding(isTarget: boolean): RefObject<HTMLDivElement | null> {
  const element = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!isTarget) return;
    element.current?.scrollIntoView();
    element.current?.focus({ preventScroll: true });
  }, [isTarget]);
  return element;
}
