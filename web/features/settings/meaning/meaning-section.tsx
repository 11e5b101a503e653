import type { ReactElement } from 'react';
import { type Embedded, LOCAL, sendingNotice, skippedNotice } from '../../../../shared/schemas/meaning.ts';
import type { SettingsReply } from '../../../../shared/schemas/settings.ts';
import { formatNumber } from '../../../../shared/text/text.ts';
import { useCanWrite } from '../../../api/status.ts';
import { Badge } from '../../../ui/controls/badge.tsx';
import { StoreCommand } from '../../../ui/controls/store-command.tsx';
import { UserText } from '../../../ui/controls/user-text.tsx';
import { Failure, Notice } from '../../../ui/layout/notice.tsx';
import { Panel } from '../../../ui/layout/panel.tsx';
import { BuiltInModel, useModelState } from './built-in-model.tsx';
import { EndpointForm } from './endpoint-form.tsx';
import { TrialSearch } from './trial-search.tsx';
import './meaning-section.css';

export function MeaningSection({ settings, embedded }: Pick<SettingsReply, 'settings' | 'embedded'>): ReactElement {
  const canWrite = useCanWrite();
  const data = useModelState();
  const failure = data?.embedding_failure;
  const isBuiltIn = settings['embeddings.url'] === LOCAL;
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
      {data && (canWrite || isBuiltIn) && <BuiltInModel reply={data} canWrite={canWrite} />}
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
