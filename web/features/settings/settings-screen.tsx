import type { ReactElement } from 'react';

export function SettingsScreen(): ReactElement {
  return <h1>Settings</h1>;
}
