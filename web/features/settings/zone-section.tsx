import type { ReactElement } from 'react';
import { useCanWrite } from '../../api/status.ts';
import { OptionSelect } from '../../ui/controls/filters.tsx';
import { Failure } from '../../ui/layout/notice.tsx';
import { Panel } from '../../ui/layout/panel.tsx';
import { useSetting } from './use-setting.ts';

// Some browsers leave UTC out.
const ZONES = [...new Set(['UTC', ...Intl.supportedValuesOf('timeZone')])];

export function ZoneSection({ zone }: { zone: string }): ReactElement {
  const canWrite = useCanWrite();
  const save = useSetting('time.zone', (saved) => `The time zone is now ${saved || 'this machine’s'}`);
  return (
    <Panel title="Time zone">
      <p className="panel-row muted">
        Where your days begin and end. A fact that lasts until a day leaves the prompt when that day is over there.
      </p>
      {canWrite ? (
        <div className="panel-row stack">
          <div className="row">
            <OptionSelect
              label="Zone"
              showLabel
              none="This machine’s"
              options={ZONES}
              value={save.isPending ? save.variables : zone}
              onChange={(chosen = '') => save.mutate(chosen)}
            />
          </div>
          {save.error && <Failure error={save.error} />}
        </div>
      ) : (
        <p className="panel-row">{zone || 'This machine’s'}</p>
      )}
    </Panel>
  );
}
