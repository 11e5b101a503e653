import type { ReactElement } from 'react';

export function ContextScreen(): ReactElement {
  return <h1>Context</h1>;
}
