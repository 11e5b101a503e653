import { Link } from '@tanstack/react-router';
import type { ReactElement } from 'react';
import { plural } from '../../../shared/text/text.ts';
import { Panel } from '../../ui/layout/panel.tsx';
import { NumberSetting } from './number-setting.tsx';

function describe(days: number): string {
  return days === 0 ? 'Past turns are not kept' : `Past turns are kept for ${plural(days, 'day')}`;
}

export function RetentionSection({ days }: { days: number }): ReactElement {
  return (
    <Panel title="Past turns" actions={<Link to="/context/turns">See the turns</Link>}>
      <p className="panel-row muted">
        How long to keep the log of what agents were told. Older entries are deleted at the next turn, and 0 keeps none.
        The messages themselves stay.
      </p>
      <NumberSetting
        setting="injections.keep_days"
        value={days}
        unit="Days"
        subject="The number of days"
        describe={describe}
      />
    </Panel>
  );
}
