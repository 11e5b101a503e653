import type { ReactElement, ReactNode } from 'react';
import { UserText } from '../controls/user-text.tsx';
import './panel.css';

interface PanelProps {
  title: string;
  /** The heading's level: 3 beneath a detail header, 2 beneath the screen's title. */
  level?: 2 | 3;
  /** Beside the title, such as a count. */
  aside?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

/** A titled part of a page. Its rows take the `panel-row` class. */
export function Panel({ title, level = 3, aside, actions, children }: PanelProps): ReactElement {
  const Heading = `h${level}` as const;
  return (
    <div className="card panel" role="group" aria-label={title}>
      <div className="card-header row">
        <Heading>
          <UserText text={title} />
        </Heading>
        {aside}
        <div className="panel-actions row push">{actions}</div>
      </div>
      {children}
    </div>
  );
}
