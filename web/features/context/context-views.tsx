import { Link } from '@tanstack/react-router';
import type { ReactElement } from 'react';

/** Switches between what an agent will be told and what it was told. */
export function ContextViews(): ReactElement {
  return (
    <div className="context-views">
      <Link to="/context" activeOptions={{ exact: true, includeSearch: false }}>
        Next turn
      </Link>
      <Link to="/context/turns">Past turns</Link>
    </div>
  );
}
