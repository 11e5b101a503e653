import { useQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import { type Embedded, sendingNotice } from '../../../../shared/schemas/meaning.ts';
import type { SettingsReply } from '../../../../shared/schemas/settings.ts';
import { formatNumber } from '../../../../shared/text/text.ts';
import { routeQuery } from '../../../api/queries.ts';
import { useCanWrite } from '../../../api/status.ts';
import { Badge } from '../../../ui/controls/badge.tsx';
import { StoreCommand } from '../../../ui/controls/store-command.tsx';
import { UserText } from '../../../ui/controls/user-text.tsx';
import { Failure } from '../../../ui/layout/notice.tsx';
import { Panel } from '../../../ui/layout/panel.tsx';
import { EndpointForm } from './endpoint-form.tsx';
import { TrialSearch } from './trial-search.tsx';
import './meaning-section.css';

const FAILURE_POLL_MS = 2_000;

export function MeaningSection({ settings, embedded }: Pick<SettingsReply, 'settings' | 'embedded'>): ReactElement {
  const canWrite = useCanWrite();
  // A failure writes nothing, so the store's version does not announce it.
  const failure = useQuery({
    ...routeQuery('settings', {}),
    refetchInterval: ({ state: { data } }) =>
      Boolean(data?.embedded && (data.embedding_failure || data.embedded.facts.done < data.embedded.facts.total)) &&
      FAILURE_POLL_MS,
  }).data?.embedding_failure;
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
        With an embedding model, “programming preferences” finds “likes Python more than JavaScript”. Any
        OpenAI-compatible endpoint will do, such as Ollama's. While this is off, search sends nothing anywhere.
      </p>
      {canWrite && <EndpointForm settings={settings} isOn={embedded !== null} />}
      {!canWrite && embedded && (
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
            <Progress name="Facts" {...embedded.facts} />
            <Progress name="Messages" {...embedded.messages} />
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

function Progress({ name, done, total }: { name: string } & Embedded['facts']): ReactElement {
  return (
    <p className="embedded">
      {name}{' '}
      <span className="meter" aria-hidden>
        <span style={{ width: `${total > 0 ? (100 * done) / total : 0}%` }} />
      </span>
      <span>
        {formatNumber(done)} of {formatNumber(total)} embedded
      </span>
    </p>
  );
}
