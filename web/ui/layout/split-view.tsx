import { ArrowLeft, ChevronRight } from 'lucide-react';
import { createContext, type ReactElement, type ReactNode, useContext, useEffect, useState } from 'react';
import { useCommands } from '../commands.ts';
import { Button, IconButton } from '../controls/button.tsx';
import { UserText } from '../controls/user-text.tsx';
import { IsChosen } from '../last-act.ts';
import { useIsStaying } from '../use-is-staying.ts';
import { useIsWide } from '../use-is-wide.ts';
import { ScreenTitle, TabTitle } from './screen-title.tsx';
import './split-view.css';

/** Opens the item after the open one, if there is one. */
const OpenNext = createContext<(() => void) | false>(false);

interface SplitViewProps {
  /** Left out under a frame that already names the screen. */
  title?: string;
  /** Controls beside the title. */
  actions?: ReactNode;
  list: ReactNode;
  /** For a queue: what the bar under it holds. A narrow window adds a button that opens the first item. */
  queueActions?: ReactNode;
  /** The ids in the list, which `j` and `k` walk. */
  ids: string[];
  selectedId: string | undefined;
  onSelect: (id: string, options: { replace: boolean }) => void;
  /** The selected item, or what to show in its place. */
  children: ReactNode;
}

/** A screen of a list beside its selected item. A narrow window shows one of the two; a wide one opens the first item. */
export function SplitView(props: SplitViewProps): ReactElement {
  const { title, actions, list, queueActions, ids, selectedId, onSelect, children } = props;
  const isWide = useIsWide();
  const isStaying = useIsStaying();
  const opening = isWide && isStaying && selectedId === undefined ? ids[0] : undefined;
  const [byItself, setByItself] = useState(opening);
  const stillByItself = opening ?? (selectedId === undefined || selectedId === byItself ? byItself : undefined);
  if (stillByItself !== byItself) setByItself(stillByItself);
  useEffect(() => {
    if (opening !== undefined) onSelect(opening, { replace: true });
  }, [opening, onSelect]);

  function step(by: number): void {
    const index = ids.indexOf(selectedId ?? '');
    const id = ids[index < 0 ? 0 : index + by];
    if (id !== undefined) onSelect(id, { replace: false });
  }
  useCommands({ nextItem: ids.length > 0 && (() => step(1)), previousItem: ids.length > 0 && (() => step(-1)) });

  const showsList = isWide || selectedId === undefined;
  return (
    <div className="split" data-empty={ids.length === 0 && selectedId === undefined}>
      {showsList ? (
        <div className="split-list">
          {title && (
            <ScreenTitle title={title}>
              <div className="row push">{actions}</div>
            </ScreenTitle>
          )}
          {list}
          {queueActions !== undefined && (
            <div className="detail-actions queue-actions row">
              {queueActions}
              {!isWide && ids.length > 0 && (
                <Button variant="primary" onClick={() => step(1)}>
                  Start
                </Button>
              )}
            </div>
          )}
        </div>
      ) : (
        title && (
          <>
            <TabTitle title={title} />
            <h1 className="visually-hidden">{title}</h1>
          </>
        )
      )}
      <div className="split-detail" hidden={!isWide && showsList && ids.length > 0}>
        <IsChosen value={selectedId !== byItself}>
          <OpenNext value={ids.length > 0 && selectedId !== ids.at(-1) && (() => step(1))}>{children}</OpenNext>
        </IsChosen>
      </div>
    </div>
  );
}

interface DetailHeaderProps {
  title: string;
  /** Returns to the list in a narrow window. */
  onBack: () => void;
  badges?: ReactNode;
  children: ReactNode;
}

export function DetailHeader({ title, onBack, badges, children }: DetailHeaderProps): ReactElement {
  const openNext = useContext(OpenNext);
  return (
    <div className="detail-header">
      <div className="detail-title">
        <IconButton className="detail-back" label="Back to the list" icon={ArrowLeft} onClick={onBack} />
        <h2>
          <UserText text={title} />
        </h2>
        {badges}
        {openNext && (
          <IconButton className="detail-next push" label="Next in the list" icon={ChevronRight} onClick={openNext} />
        )}
      </div>
      {children}
    </div>
  );
}

interface ListRowTextProps {
  title: string;
  /** The stored words that the row is about. They lead, since many titles are alike. */
  excerpt?: string | null;
  aside: ReactNode;
  children: ReactNode;
}

/** The inside of a list's link, which takes the `list-row` class. */
export function ListRowText({ title, excerpt, aside, children }: ListRowTextProps): ReactElement {
  return (
    <>
      <span className="list-row-title">
        <UserText text={excerpt || title} />
      </span>
      <span className="list-row-aside">{aside}</span>
      {excerpt && (
        <span className="list-row-subtitle">
          <UserText text={title} />
        </span>
      )}
      <span className="list-row-meta row">{children}</span>
    </>
  );
}
