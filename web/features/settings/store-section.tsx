import type { ReactElement } from 'react';
import { plural } from '../../../shared/text/text.ts';
import { useStatus } from '../../api/status.ts';
import { UserText } from '../../ui/controls/user-text.tsx';
import { Panel } from '../../ui/layout/panel.tsx';

export function StoreSection(): ReactElement | null {
  const status = useStatus((latest) => latest);
  if (!status) return null;
  const { peers, facts, sessions, messages } = status.counts;
  return (
    <Panel title="Store">
      <p className="panel-row">
        <code>
          <UserText text={status.db_path} />
        </code>
      </p>
      <p className="panel-row muted">
        {plural(peers, 'peer')}, {plural(facts, 'fact')}, and {plural(messages, 'message')} in{' '}
        {plural(sessions, 'session')}.{status.demo && ' This is sample data, and is thrown away when the demo stops.'}
        {status.read_only && (
          <>
            {' '}
            To make changes, start Memdesk without <code>--read-only</code>.
          </>
        )}
      </p>
    </Panel>
  );
}
