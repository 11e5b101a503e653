import type { ReactElement } from 'react';
import { StoreCommand } from '../../ui/controls/store-command.tsx';
import { Panel } from '../../ui/layout/panel.tsx';
import { Switch } from './switch.tsx';

export function ShadowSection({ isOn }: { isOn: boolean }): ReactElement {
  return (
    <Panel title="Shadow mode">
      <p className="panel-row muted">
        Try Memdesk before your agent relies on it. Turns are still captured, and each context is compared with Hermes'
        own memory files. <StoreCommand words="shadow-summary" /> gives the verdict.
      </p>
      <Switch setting="recall.shadow" name="Shadow mode" isOn={isOn} />
    </Panel>
  );
}
