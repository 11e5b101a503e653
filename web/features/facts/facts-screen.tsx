import type { ReactElement } from 'react';

export function FactsScreen(): ReactElement {
  return <h1>Facts</h1>;
}
