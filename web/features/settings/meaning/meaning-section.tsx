import { useQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import { type Embedded, LOCAL, sendingNotice, skippedNotice } from '../../../../shared/schemas/meaning.ts';
import type { SettingsReply } from '../../../../shared/schemas/settings.ts';
import { formatNumber } from '../../../../shared/text/text.ts';
import { routeQuery } from '../../../api/queries.ts';
import { useCanWrite } from '../../../api/status.ts';
import { Badge } from '../../../ui/controls/badge.tsx';
import { StoreCommand } from '../../../ui/controls/store-command.tsx';
import { UserText } from '../../../ui/controls/user-text.tsx';
import { Failure, Notice } from '../../../ui/layout/notice.tsx';
import { Panel } from '../../../ui/layout/panel.tsx';
import { BuiltInModel } from './built-in-model.tsx';
import { EndpointForm } from './endpoint-form.tsx';
import { TrialSearch } from './trial-search.tsx';
import './meaning-section.css';

const SET_UP_POLL_MS = 400;
const POLL_MS = 2_000;

/** Neither a failure nor a download writes anything, so the store's version does not announce them. */
function pollInterval(reply: SettingsReply | undefined): number | false {
  if (reply?.built_in_model.setting_up) return SET_UP_POLL_MS;
  const { done = 0, total = 0 } = reply?.embedded?.facts ?? {};
  return Boolean(reply?.embedding_failure || done < total) && POLL_MS;
}

export function MeaningSection({ settings, embedded }: Pick<SettingsReply, 'settings' | 'embedded'>): ReactElement {
  const canWrite = useCanWrite();
  const { data } = useQuery({
    ...routeQuery('settings', {}),
    refetchInterval: ({ state }) => pollInterval(state.data),
    // Another tab may have begun the download.
    refetchOnWindowFocus: true,
  });
  const failure = data?.embedding_failure;
  const isBuiltIn = settings['embeddings.url'] === LOCAL;
  const builtInState = failure ? 'failing' : 'on';
  const skipped = embedded && skippedNotice(embedded);
  return (
    <Panel
      title="Search by meaning"
      aside={
        failure ? (
          <Badge tone="danger">Failing</Badge>
        ) : (
          <Badge tone={embedded ? 'success' : 'neutral'}>{embedded ? 'On' : 'Off'}</Badge>
        )
      }
    >
      <p className="panel-row muted">
        With an embedding model, “programming preferences” finds “likes Python more than JavaScript”. Review uses it
        too, to check whether a new fact repeats or updates an old one in other words.
      </p>
      {data && (canWrite || isBuiltIn) && (
        <BuiltInModel builtIn={data.built_in_model} state={isBuiltIn ? builtInState : 'off'} canWrite={canWrite} />
      )}
      {canWrite && (
        <EndpointForm settings={settings} isOn={embedded !== null} builtInModel={data?.built_in_model.model} />
      )}
      {!canWrite && embedded && !isBuiltIn && (
        <p className="panel-row">
          <UserText
            text={`${sendingNotice(settings['embeddings.url'], settings['embeddings.model'])} The model is ${settings['embeddings.model']}.`}
          />
        </p>
      )}
      {embedded && (
        <>
          <div className="panel-row stack">
            {failure && <Failure error={`${failure} Until it answers, search goes by keywords alone.`} />}
            <Progress name="Facts" {...embedded.facts} skipped={embedded.skipped.facts} />
            <Progress name="Messages" {...embedded.messages} skipped={embedded.skipped.messages} />
            {skipped && (
              <Notice tone="warning">
                {skipped} <StoreCommand words="embed --reset" /> starts afresh.
              </Notice>
            )}
            <p className="muted">
              {canWrite && 'Facts are embedded in the background. '}Messages wait until you run{' '}
              <StoreCommand words="embed" />, and new ones follow from then on.
            </p>
          </div>
          <TrialSearch />
        </>
      )}
    </Panel>
  );
}

function Progress({ name, done, total, skipped }: { name: string; skipped: number } & Embedded['facts']): ReactElement {
  return (
    <p className="embedded">
      {name}{' '}
      <span className="meter" aria-hidden>
        <span style={{ width: `${total > 0 ? (100 * (done - skipped)) / total : 0}%` }} />
      </span>
      <span>
        {formatNumber(done - skipped)} of {formatNumber(total)} embedded
      </span>
    </p>
  );
}
