import { useQuery } from '@tanstack/react-query';
import { getRouteApi, Link } from '@tanstack/react-router';
import type { ReactElement, ReactNode } from 'react';
import { isCodingHost } from '../../../shared/coding-hosts.ts';
import type { Connection } from '../../../shared/schemas/connections.ts';
import { routeQuery } from '../../api/queries.ts';
import { useCanWrite, useStatus } from '../../api/status.ts';
import { CopyButton } from '../../ui/controls/copy-button.tsx';
import { Tabs } from '../../ui/controls/tabs.tsx';
import { UserText } from '../../ui/controls/user-text.tsx';
import { Panel } from '../../ui/layout/panel.tsx';
import { Awaited } from '../../ui/layout/states.tsx';
import { useLanding } from '../../ui/use-landing.ts';
import { HookFailures, HostRows } from './host-rows.tsx';

const route = getRouteApi('/settings');
/** A host's files and its hooks' failures change with no write to the store. */
const POLL_MS = 5_000;

export function ConnectSection(): ReactElement {
  const { section, client } = route.useSearch();
  const navigate = route.useNavigate();
  const isDemo = useStatus(({ demo }) => demo);
  const canWrite = useCanWrite();
  const query = useQuery({ ...routeQuery('connections', {}), refetchInterval: POLL_MS });
  const element = useLanding(section === 'connect' && !query.isPending);
  return (
    <div className="connect-section" ref={element} tabIndex={-1}>
      <Panel title="Connect an agent" actions={!isDemo && canWrite && <Link to="/setup">Set up step by step</Link>}>
        <Awaited label="the configuration" query={query}>
          {({ clients, hermes, hosts, hook_failures, kept_turns }) => {
            const others = clients.filter(({ agent }) => !isCodingHost(agent));
            return (
              <>
                <HookFailures failures={hook_failures} keptTurns={kept_turns} />
                {isDemo ? (
                  <p className="panel-row muted">
                    Start your own store to connect Hermes, Claude Code, Codex or Gemini CLI.
                  </p>
                ) : (
                  <HostRows hosts={[...hermes, ...hosts]} />
                )}
                <Tabs
                  label="Other agents"
                  selected={others.find(({ agent }) => agent === client)?.agent ?? 'cursor'}
                  onSelect={(id) => void navigate({ search: { client: id }, replace: true, resetScroll: false })}
                  tabs={others.map((each) => ({ id: each.agent, label: each.name, panel: <McpSteps {...each} /> }))}
                />
              </>
            );
          }}
        </Awaited>
      </Panel>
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
