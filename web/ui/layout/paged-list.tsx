import type { ReactElement, ReactNode } from 'react';
import type { Pages } from '../../api/pages.ts';
import { Awaited } from './states.tsx';
import { VirtualList } from './virtual-list.tsx';

const ROW_HEIGHT = 61;

interface PagedListProps<Item> {
  /** What is listed, as in "Peers". */
  label: string;
  pages: Pick<Pages<Item>, 'data' | 'error'> & { refetch: () => unknown } & Partial<Pick<Pages<Item>, 'loadMore'>>;
  selectedId: string | undefined;
  children: (item: Item) => ReactNode;
}

/** The rows of a split view, or their loading or error state. Reaching the end reads the next page. */
export function PagedList<Item extends { id: string }>({ pages, ...list }: PagedListProps<Item>): ReactElement {
  return (
    <Awaited label={`the ${list.label.toLowerCase()}`} query={pages}>
      {(items) => <VirtualList {...list} items={items} rowHeight={ROW_HEIGHT} onEnd={pages.loadMore} />}
    </Awaited>
  );
}

/** The ids that keys may open: none while the rows on screen are those of an earlier filter. */
export function currentIds({ data = [], outdated }: Pages<{ id: string }>): string[] {
  return outdated ? [] : data.map((item) => item.id);
}

/** How long a list is, announced as its filters change. */
export function ListCount({ children }: { children: ReactNode }): ReactElement {
  return (
    <span className="muted" aria-live="polite">
      {children}
    </span>
  );
}
