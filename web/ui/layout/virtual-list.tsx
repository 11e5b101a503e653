import { defaultRangeExtractor, useVirtualizer } from '@tanstack/react-virtual';
import { type ReactElement, type ReactNode, useCallback, useEffect, useLayoutEffect, useRef } from 'react';
import { ScrollRegion } from './scroll-region.tsx';
import './virtual-list.css';

interface VirtualListProps<Item> {
  label: string;
  items: Item[];
  /** A guess at a row's height in pixels. Rows are measured once they render. */
  rowHeight: number;
  /** Scrolled into view when it changes. */
  selectedId?: string | undefined;
  /** Scrolls that row to the middle, rather than just into view. */
  centred?: boolean;
  /** Rows that stay mounted while out of sight, such as one being edited. */
  keptIds?: string[];
  /** While in sight, this row stays where it is when one above it grows or shrinks. */
  steadyId?: string;
  /** Called when the last row renders, to load more. */
  onEnd?: (() => void) | undefined;
  className?: string;
  children: (item: Item) => ReactNode;
}

/** A scrolling list that renders only the rows near the viewport. It fills its flex parent. */
export function VirtualList<Item extends { id: string }>(props: VirtualListProps<Item>): ReactElement {
  const {
    label,
    items,
    rowHeight,
    selectedId,
    centred,
    keptIds = [],
    steadyId,
    onEnd,
    className = '',
    children,
  } = props;
  const scroller = useRef<HTMLDivElement>(null);
  const indexOf = (id: string | undefined): number => items.findIndex((item) => item.id === id);
  const kept = keptIds.map(indexOf).filter((index) => index >= 0);

  // oxlint-disable-next-line react/incompatible-library -- The build does not use the React Compiler.
  const virtualizer = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => items[index]?.id ?? index, [items]),
    estimateSize: () => rowHeight,
    rangeExtractor: (range) => [...new Set([...defaultRangeExtractor(range), ...kept])].sort((a, b) => a - b),
    overscan: 10,
  });
  const rows = virtualizer.getVirtualItems();

  // Rows that arrive above must not push away the ones being read.
  const firstId = useRef(items[0]?.id);
  useLayoutEffect(() => {
    const arrived = indexOf(firstId.current);
    firstId.current = items[0]?.id;
    if (arrived > 0 && scroller.current?.scrollTop) scroller.current.scrollTop += arrived * rowHeight;
  });

  useLayoutEffect(() => {
    const [steady, { range }] = [indexOf(steadyId), virtualizer];
    const isInSight = range !== null && steady >= range.startIndex && steady <= range.endIndex;
    virtualizer.shouldAdjustScrollPositionOnItemSizeChange = isInSight ? ({ index }) => index < steady : undefined;
  });

  const revealedId = useRef<string>(undefined);
  useEffect(() => {
    if (revealedId.current === selectedId || indexOf(selectedId) < 0) return;
    revealedId.current = selectedId;
    virtualizer.scrollToIndex(indexOf(selectedId), { align: centred ? 'center' : 'auto' });
  });

  const atEnd = rows.at(-1)?.index === items.length - 1;
  useEffect(() => {
    if (atEnd) onEnd?.();
  }, [atEnd, onEnd]);

  return (
    <ScrollRegion ref={scroller} label={label} className={`virtual-list ${className}`}>
      <ul aria-label={label} style={{ height: virtualizer.getTotalSize() }}>
        {rows.map(({ key, index, start }) => (
          <li
            key={key}
            ref={virtualizer.measureElement}
            data-index={index}
            aria-posinset={index + 1}
            aria-setsize={items.length}
            style={{ top: start }}
          >
            {items[index] && children(items[index])}
          </li>
        ))}
      </ul>
    </ScrollRegion>
  );
}
