import type { ReactElement } from 'react';
import { type SettingName, type Settings, settingsSchema } from '../../../shared/schemas/settings.ts';
import { useCanWrite } from '../../api/status.ts';
import { Badge } from '../../ui/controls/badge.tsx';
import { Checkbox } from '../../ui/controls/field.tsx';
import { Failure } from '../../ui/layout/notice.tsx';
import { useSetting } from './use-setting.ts';

interface SwitchProps {
  setting: { [Name in SettingName]: Settings[Name] extends boolean ? Name : never }[SettingName];
  /** For the toast. The label is the setting's description. */
  name: string;
  isOn: boolean;
}

export function Switch({ setting, name, isOn }: SwitchProps): ReactElement {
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
