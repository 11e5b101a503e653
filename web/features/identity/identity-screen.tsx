import type { ReactElement } from 'react';

export function IdentityScreen(): ReactElement {
  return <h1>Identity</h1>;
}
