import { Link } from '@tanstack/react-router';
import type { ReactElement, ReactNode } from 'react';
import { ScreenTitle } from '../../ui/layout/screen-title.tsx';
import '../../ui/controls/tabs.css';
import './context-screen.css';

/** Switches between what an agent will be told, what it was told, and what it must be told. */
export function ContextFrame({ children }: { children: ReactNode }): ReactElement {
  return (
    <div className="context">
      <ScreenTitle title="Context" />
      <div className="tab-bar">
        <div className="tab-list">
          <Link className="tab" to="/context" activeOptions={{ exact: true, includeSearch: false }}>
            Next turn
          </Link>
          <Link className="tab" to="/context/turns">
            Past turns
          </Link>
          <Link className="tab" to="/context/checks">
            Checks
          </Link>
        </div>
      </div>
      {children}
    </div>
  );
}
