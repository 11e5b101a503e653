import type { ReactElement, ReactNode } from 'react';
import './named-row.css';

/** One named row of a `dl` with the `named-rows` class. */
export function NamedRow({ name, children }: { name: string; children: ReactNode }): ReactElement {
  return (
    <div>
      <dt>{name}</dt>
      <dd>{children}</dd>
    </div>
  );
}
