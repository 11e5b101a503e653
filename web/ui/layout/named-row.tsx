import type { ReactElement, ReactNode } from 'react';
import './named-row.css';

/** One named row of a `dl` with the `findings` class. */
export function Finding({ name, children }: { name: string; children: ReactNode }): ReactElement {
  return (
    <div>
      <dt>{name}</dt>
      <dd>{children}</dd>
    </div>
  );
}
