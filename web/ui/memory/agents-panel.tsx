import type { ReactElement } from 'react';
import type { SettingsReply } from '../../../shared/schemas/settings.ts';
import { RelativeTime } from '../controls/relative-time.tsx';
import { Panel } from '../layout/panel.tsx';
import { PeerLink } from './links.tsx';

export function AgentsPanel({ agents }: Pick<SettingsReply, 'agents'>): ReactElement {
  return (
    <Panel title="Agents">
      {agents.length === 0 && <p className="panel-row muted">No agent has used this store yet.</p>}
      <ul>
        {agents.map(({ id, name, last_contact_at }) => (
          <li key={id} className="panel-row row">
            <PeerLink id={id} name={name} />
            <span className="muted push">
              {last_contact_at ? (
                <>
                  Last contact <RelativeTime timestamp={last_contact_at} />
                </>
              ) : (
                'No contact yet'
              )}
            </span>
          </li>
        ))}
      </ul>
    </Panel>
  );
}
