import type { ReactElement } from 'react';
import type { Settings } from '../../../shared/schemas/settings.ts';
import { Panel } from '../../ui/layout/panel.tsx';
import { Switch } from './switch.tsx';

const SWITCHES = [
  { setting: 'capture.redact', name: 'Redaction' },
  { setting: 'mirror.enabled', name: 'Mirroring' },
  { setting: 'episodes.enabled', name: 'Keeping episodes' },
] as const;

export function CaptureSection({ settings }: { settings: Settings }): ReactElement {
  return (
    <Panel title="Capture">
      {SWITCHES.map((each) => (
        <Switch key={each.setting} {...each} isOn={settings[each.setting]} />
      ))}
    </Panel>
  );
}
