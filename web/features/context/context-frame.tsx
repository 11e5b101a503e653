import { Link } from '@tanstack/react-router';
import type { ReactElement, ReactNode } from 'react';
import { ScreenTitle } from '../../ui/layout/screen-title.tsx';
import './context-screen.css';

/** Switches between what an agent will be told, what it was told, and what it must be told. */
export function ContextFrame({ children }: { children: ReactNode }): ReactElement {
  return (
    <div className="context">
      <ScreenTitle title="Context">
        <div className="context-views">
          <Link to="/context" activeOptions={{ exact: true, includeSearch: false }}>
            Next turn
          </Link>
          <Link to="/context/turns">Past turns</Link>
          <Link to="/context/checks">Checks</Link>
        </div>
      </ScreenTitle>
      {children}
    </div>
  );
}
