import type { ReactElement } from 'react';
import { type Settings, settingsSchema } from '../../../shared/settings.ts';
import { useCanWrite } from '../../api/status.ts';
import { Badge } from '../../ui/badge.tsx';
import { Checkbox } from '../../ui/field.tsx';
import { Failure } from '../../ui/notice.tsx';
import { Panel } from '../../ui/panel.tsx';
import { useSetting } from './use-setting.ts';

const SWITCHES = [
  { setting: 'capture.redact', name: 'Redaction' },
  { setting: 'mirror.enabled', name: 'Mirroring' },
  { setting: 'episodes.enabled', name: 'Keeping episodes' },
] as const;

export function CaptureSection({ settings }: { settings: Settings }): ReactElement {
  return (
    <Panel title="Capture" level={2}>
      {SWITCHES.map((each) => (
        <Switch key={each.setting} {...each} isOn={settings[each.setting]} />
      ))}
    </Panel>
  );
}

function Switch({ setting, name, isOn }: (typeof SWITCHES)[number] & { isOn: boolean }): ReactElement {
  const canWrite = useCanWrite();
  const save = useSetting(setting, (on) => `${name} is now ${on ? 'on' : 'off'}`);
  const label = settingsSchema.shape[setting].description ?? name;
  if (!canWrite) {
    return (
      <p className="panel-row row">
        <Badge tone={isOn ? 'accent' : 'neutral'}>{isOn ? 'On' : 'Off'}</Badge> {label}
      </p>
    );
  }
  return (
    <div className="panel-row stack">
      <Checkbox
        label={label}
        checked={save.isPending ? save.variables : isOn}
        onChange={(event) => save.mutate(event.target.checked)}
      />
      {save.error && <Failure error={save.error} />}
    </div>
  );
}
