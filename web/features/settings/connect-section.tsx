import { useQuery } from '@tanstack/react-query';
import { getRouteApi } from '@tanstack/react-router';
import type { ReactElement, ReactNode } from 'react';
import { isCodingHost } from '../../../shared/coding-hosts.ts';
import type { Connection } from '../../../shared/schemas/connections.ts';
import { routeQuery } from '../../api/queries.ts';
import { useStatus } from '../../api/status.ts';
import { CopyButton } from '../../ui/controls/copy-button.tsx';
import { Tabs } from '../../ui/controls/tabs.tsx';
import { UserText } from '../../ui/controls/user-text.tsx';
import { Panel } from '../../ui/layout/panel.tsx';
import { Awaited } from '../../ui/layout/states.tsx';
import { useLanding } from '../../ui/use-landing.ts';
import { CodingHosts, HookFailures } from './coding-hosts.tsx';

const route = getRouteApi('/settings');
/** A host's files and its hooks' failures change with no write to the store. */
const POLL_MS = 5_000;

export function ConnectSection(): ReactElement {
  const { section, client } = route.useSearch();
  const navigate = route.useNavigate();
  const query = useQuery({ ...routeQuery('connections', {}), refetchInterval: POLL_MS });
  const element = useLanding(section === 'connect' && !query.isPending);
  return (
    <div className="connect-section" ref={element} tabIndex={-1}>
      <Panel title="Connect an agent">
        <Awaited label="the configuration" query={query}>
          {({ install_shim, clients, hosts, hook_failures, kept_turns }) => {
            const others = clients.filter(({ agent }) => !isCodingHost(agent));
            return (
              <>
                <HookFailures failures={hook_failures} keptTurns={kept_turns} />
                <CodingHosts hosts={hosts} />
                <Tabs
                  label="Other agents"
                  selected={others.find(({ agent }) => agent === client)?.agent ?? 'hermes'}
                  onSelect={(id) => void navigate({ search: { client: id }, replace: true, resetScroll: false })}
                  tabs={[
                    { id: 'hermes', label: 'Hermes', panel: <HermesSteps install={install_shim} /> },
                    ...others.map((each) => ({ id: each.agent, label: each.name, panel: <McpSteps {...each} /> })),
                  ]}
                />
              </>
            );
          }}
        </Awaited>
      </Panel>
    </div>
  );
}

function HermesSteps({ install }: { install: string }): ReactElement {
  return (
    <div className="panel-row stack">
      <Snippet text={install} what="the command">
        1. Install the plugin.
      </Snippet>
      <Snippet text="hermes config set memory.provider memdesk" what="the command">
        2. Make it Hermes' memory, then restart Hermes.
      </Snippet>
      <p className="muted">
        To check the connection, run <code>hermes memory status</code>.
      </p>
    </div>
  );
}

function McpSteps({ agent, name, file, text }: Connection): ReactElement {
  const isDemo = useStatus(({ demo }) => demo);
  return (
    <div className="panel-row stack">
      <Snippet text={text} what="the configuration">
        Add this to <code>{file}</code>, then restart {name}.
      </Snippet>
      <p className="muted">
        It keeps a memory of its own, as <code>{agent}</code>. To share another agent's, put that agent's id after{' '}
        <code>--agent</code>. To give it a repository, add <code>--repo</code> and its folder.
        {isDemo && ' It will use your own store, since the demo is thrown away.'}
      </p>
    </div>
  );
}

function Snippet({ text, what, children }: { text: string; what: string; children: ReactNode }): ReactElement {
  return (
    <div className="snippet">
      <p>{children}</p>
      <CopyButton text={text} what={what} />
      <pre>
        <UserText text={text} />
      </pre>
    </div>
  );
}
