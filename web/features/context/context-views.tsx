import { Link } from '@tanstack/react-router';
import type { ReactElement } from 'react';

/** Switches between what an agent will be told, what it was told, and what it must be told. */
export function ContextViews(): ReactElement {
  return (
    <div className="context-views">
      <Link to="/context" activeOptions={{ exact: true, includeSearch: false }}>
        Next turn
      </Link>
      <Link to="/context/turns">Past turns</Link>
      <Link to="/context/checks">Checks</Link>
    </div>
  );
}
