import { Link } from '@tanstack/react-router';
import type { ReactElement } from 'react';
import { plural } from '../../../shared/text.ts';
import { useCanWrite } from '../../api/status.ts';
import { Panel } from '../../ui/panel.tsx';
import { NumberForm } from './number-form.tsx';

function describe(days: number): string {
  return days === 0 ? 'Past turns are not kept' : `Past turns are kept for ${plural(days, 'day')}`;
}

export function RetentionSection({ days }: { days: number }): ReactElement {
  const canWrite = useCanWrite();
  return (
    <Panel title="Past turns" actions={<Link to="/context/turns">See the turns</Link>}>
      <p className="panel-row muted">
        How long to keep the log of what Hermes was told. Older entries are deleted at its next turn, and 0 keeps none.
        The messages themselves stay.
      </p>
      {canWrite ? (
        <NumberForm
          setting="injections.keep_days"
          value={days}
          unit="Days"
          subject="The number of days"
          describe={describe}
        />
      ) : (
        <p className="panel-row">{describe(days)}</p>
      )}
    </Panel>
  );
}
