import { Link } from '@tanstack/react-router';
import type { ReactElement, ReactNode } from 'react';

/** Moves the open transcript to a message, or with no id to its start, and keeps the list's filters. */
export function MessageLink({ id, children }: { id: number | undefined; children: ReactNode }): ReactElement {
  return (
    <Link
      from="/sessions/{-$id}"
      to="."
      search={(old) => ({ ...old, message: id?.toString() })}
      activeOptions={{ explicitUndefined: true }}
    >
      {children}
    </Link>
  );
}
