import { useMutation, useQuery } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import type { ReactElement } from 'react';
import { type BuiltIn, DEFAULT_MODEL, describeDownload, LOCAL, megabytes } from '../../../../shared/schemas/meaning.ts';
import type { SettingsReply } from '../../../../shared/schemas/settings.ts';
import { call } from '../../../api/client.ts';
import { refreshAll, routeQuery } from '../../../api/queries.ts';
import { Button } from '../../../ui/controls/button.tsx';
import { UserText } from '../../../ui/controls/user-text.tsx';
import { Failure } from '../../../ui/layout/notice.tsx';

function originOf({ source, download_bytes: bytes }: BuiltIn): string {
  if (!source) return 'It is read from that folder.';
  if (bytes === 0) return `It has been downloaded from ${source}.`;
  return `It is one download${bytes ? ` of ${megabytes(bytes)}` : ''} from ${source}.`;
}

const SET_UP_POLL_MS = 400;
const POLL_MS = 2_000;

/** Neither a failure nor a download writes anything, so the store's version does not announce them. */
function pollInterval(reply: SettingsReply | undefined): number | false {
  if (reply?.built_in_model.setting_up) return SET_UP_POLL_MS;
  const { done = 0, total = 0 } = reply?.embedded?.facts ?? {};
  return Boolean(reply?.embedding_failure || done < total) && POLL_MS;
}

export function useModelState(): SettingsReply | undefined {
  return useQuery({
    ...routeQuery('settings', {}),
    refetchInterval: ({ state }) => pollInterval(state.data),
    // Another tab may have begun the download.
    refetchOnWindowFocus: true,
  }).data;
}

function stateIn({ settings, embedding_failure }: SettingsReply): 'off' | 'on' | 'failing' {
  if (settings['embeddings.url'] !== LOCAL) return 'off';
  return embedding_failure ? 'failing' : 'on';
}

/** The server does the work and keeps its progress, so a reloaded page and a second tab show the same. */
export function BuiltInModel({ reply, canWrite }: { reply: SettingsReply; canWrite: boolean }): ReactElement {
  const [builtIn, state] = [reply.built_in_model, stateIn(reply)];
  const start = useMutation({ mutationFn: () => call('setUpBuiltInModel', {}), onSuccess: refreshAll });
  const { model, download_bytes: bytes, setting_up: isRunning, downloaded } = builtIn;
  const isBusy = isRunning || start.isPending;
  const error = !isBusy && (start.error ?? builtIn.error);
  const isDownloading = downloaded && downloaded.bytes !== downloaded.total;
  const offer = bytes === 0 ? 'Use the built-in model' : 'Download the built-in model';
  return (
    <div className="panel-row stack">
      <p>
        <strong>The built-in model</strong> runs here. With it, no text leaves this machine.{' '}
        <span className="muted">
          <UserText
            text={`It is ${model}${model === DEFAULT_MODEL ? ', an English model' : ''}. ${originOf(builtIn)}`}
          />
        </span>
      </p>
      {error && <Failure error={error} />}
      {canWrite && (state !== 'on' || isRunning) && (
        <div className="row built-in-action">
          <Button
            variant="primary"
            icon={bytes === 0 ? undefined : Download}
            disabled={isBusy}
            onClick={() => start.mutate()}
          >
            {state === 'failing' ? 'Repair the built-in model' : offer}
          </Button>
          {isRunning && isDownloading && (
            <span className="meter" aria-hidden>
              <span style={{ width: `${downloaded.total ? (100 * downloaded.bytes) / downloaded.total : 0}%` }} />
            </span>
          )}
          <span role="status">
            {isRunning && (isDownloading ? describeDownload(downloaded) : 'Starting the model')}
          </span>
        </div>
      )}
    </div>
  );
}
