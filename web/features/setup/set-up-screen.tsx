import { useQuery } from '@tanstack/react-query';
import { Link } from '@tanstack/react-router';
import type { ReactElement } from 'react';
import { useFoundSources } from '../../api/imports.ts';
import { routeQuery } from '../../api/queries.ts';
import { useCanWrite, useStatus } from '../../api/status.ts';
import { Badge } from '../../ui/controls/badge.tsx';
import { UserText } from '../../ui/controls/user-text.tsx';
import { Notice } from '../../ui/layout/notice.tsx';
import { Panel } from '../../ui/layout/panel.tsx';
import { ScreenTitle } from '../../ui/layout/screen-title.tsx';
import { ScrollRegion } from '../../ui/layout/scroll-region.tsx';
import { Awaited } from '../../ui/layout/states.tsx';
import { HostRows } from '../settings/host-rows.tsx';
import { BuiltInModel, useModelState } from '../settings/meaning/built-in-model.tsx';
import { FoundMemory } from './found-memory.tsx';
import { WhoIsWhoForm } from './who-is-who-form.tsx';
import '../settings/settings-screen.css';
import '../settings/meaning/meaning-section.css';
import './set-up-screen.css';

export function SetUpScreen(): ReactElement {
  const isDemo = useStatus(({ demo }) => demo);
  const canWrite = useCanWrite();
  return (
    <>
      <ScreenTitle title="Set up" />
      <ScrollRegion label="Set up" className="settings set-up stack">
        {canWrite && !isDemo ? <Steps /> : <Notice>Setting up needs a store of your own that can be written.</Notice>}
      </ScrollRegion>
    </>
  );
}

function Steps(): ReactElement {
  const path = useStatus(({ db_path }) => db_path);
  const found = useFoundSources();
  const connections = useQuery(routeQuery('connections', {}));
  const model = useModelState();
  const people = useQuery(routeQuery('whoIsWho', {}));
  return (
    <>
      <p className="muted">
        <UserText text={`Your memory is kept in one file, ${path}.`} /> Nothing else changes until you press its button,
        and you can skip any step.
      </p>
      <Panel
        level={2}
        title="1. Bring in what your agents remember"
        actions={
          <Link to="/settings" search={{ section: 'import' }}>
            Previews and other sources
          </Link>
        }
      >
        <Awaited label="what there is to import" query={found}>
          {(sources) => <FoundMemory found={sources} />}
        </Awaited>
      </Panel>
      <Panel
        level={2}
        title="2. Connect your agents"
        actions={
          <Link to="/settings" search={{ section: 'connect' }}>
            Other agents
          </Link>
        }
      >
        <Awaited label="the agents" query={connections}>
          {({ hermes, hosts }) => {
            const here = [...hermes, ...hosts].filter(({ is_found }) => is_found);
            if (here.length > 0) return <HostRows hosts={here} />;
            return (
              <p className="panel-row muted">
                Hermes, Claude Code, Codex and Gemini CLI have not run on this computer.
              </p>
            );
          }}
        </Awaited>
      </Panel>
      <Panel level={2} title="3. Find more faults" aside={model?.embedded && <Badge tone="success">On</Badge>}>
        <p className="panel-row muted">
          Rules alone find only about one in five repeats and updates. A small model finds three times as many.
        </p>
        {model && !model.embedded && <BuiltInModel reply={model} canWrite />}
      </Panel>
      <Panel level={2} title="4. Say who is who">
        <Awaited label="the accounts" query={people}>
          {(loaded) => <WhoIsWhoForm {...loaded} />}
        </Awaited>
      </Panel>
    </>
  );
}
