import type { ReactElement } from 'react';

export function SessionsScreen(): ReactElement {
  return <h1>Sessions</h1>;
}
