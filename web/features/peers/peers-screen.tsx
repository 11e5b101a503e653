import type { ReactElement } from 'react';

export function PeersScreen(): ReactElement {
  return <h1>Peers</h1>;
}
