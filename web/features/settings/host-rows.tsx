import { useMutation, useQuery } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import { HOSTS } from '../../../shared/coding-hosts.ts';
import type { HookFailure, HostChange, HostState } from '../../../shared/schemas/connections.ts';
import { plural } from '../../../shared/text/text.ts';
import { call } from '../../api/client.ts';
import { refreshAll, routeQuery } from '../../api/queries.ts';
import { useCanWrite } from '../../api/status.ts';
import { Badge } from '../../ui/controls/badge.tsx';
import { Button } from '../../ui/controls/button.tsx';
import { RelativeTime } from '../../ui/controls/relative-time.tsx';
import { Advice, StoreCommand } from '../../ui/controls/store-command.tsx';
import { UserText } from '../../ui/controls/user-text.tsx';
import { FormDialog } from '../../ui/layout/form-dialog.tsx';
import { Cautions, Notice } from '../../ui/layout/notice.tsx';
import { Awaited } from '../../ui/layout/states.tsx';
import { Diff } from '../../ui/memory/diff-view.tsx';
import { ItemRow } from './item-row.tsx';

interface Asked {
  host: HostState;
  action: HostChange['action'];
}

const MOST_FAILURES = 5;

function nameOf({ host, profile = 'default' }: HostState): string {
  return profile === 'default' ? HOSTS[host] : `${HOSTS[host]}, ${profile} profile`;
}

/** A row for each agent, with the button that connects it. */
export function HostRows({ hosts }: { hosts: HostState[] }): ReactElement {
  const [asked, setAsked] = useState<Asked | null>(null);
  const [done, setDone] = useState<Record<string, HostChange>>({});
  return (
    <>
      <ul aria-label="Agents to connect">
        {hosts.map((host) => (
          <HostRow
            key={nameOf(host)}
            host={host}
            done={done[nameOf(host)]}
            onAsk={(action) => setAsked({ host, action })}
          />
        ))}
      </ul>
      {asked && (
        <HostDialog
          asked={asked}
          onDone={(change) => setDone({ ...done, [nameOf(asked.host)]: change })}
          onClose={() => setAsked(null)}
        />
      )}
    </>
  );
}

interface HostRowProps {
  host: HostState;
  /** What was just done to it here. */
  done: HostChange | undefined;
  onAsk: (action: Asked['action']) => void;
}

function HostRow({ host, done, onAsk }: HostRowProps): ReactElement {
  const { state, problems, last_contact_at } = host;
  const name = nameOf(host);
  const canWrite = useCanWrite();
  const isWired = state === 'connected' || state === 'outdated';
  const contact = last_contact_at ? (
    <>
      {isWired ? 'Last contact' : 'Not connected. Last contact'} <RelativeTime timestamp={last_contact_at} />
    </>
  ) : isWired ? (
    'No contact yet'
  ) : (
    'Not connected'
  );
  const backups = done?.files.flatMap(({ backup_path }) => backup_path ?? []) ?? [];
  return (
    <>
      <ItemRow name={name} detail={contact}>
        {state === 'connected' && <Badge tone="success">Connected</Badge>}
        {state === 'outdated' && <Badge tone="warning">Set up differently</Badge>}
        {canWrite && state !== 'connected' && (
          <Button small aria-label={`${isWired ? 'Update' : 'Connect'} ${name}`} onClick={() => onAsk('connect')}>
            {isWired ? 'Update' : 'Connect'}
          </Button>
        )}
        {canWrite && isWired && (
          <Button small aria-label={`Disconnect ${name}`} onClick={() => onAsk('remove')}>
            Disconnect
          </Button>
        )}
      </ItemRow>
      {(done || problems.length > 0) && (
        <li className="host-notes stack">
          {done && (
            <Notice tone="success">
              <p role="status">{done.next_step}</p>
              {backups.map((path) => (
                <p key={path} className="muted">
                  <UserText text={`Backed up to ${path}`} />
                </p>
              ))}
            </Notice>
          )}
          <Cautions lines={problems} />
        </li>
      )}
    </>
  );
}

interface HostDialogProps {
  asked: Asked;
  onDone: (change: HostChange) => void;
  onClose: () => void;
}

function HostDialog({ asked: { host, action }, onDone, onClose }: HostDialogProps): ReactElement {
  const [params, asked] = [{ host: host.host }, { action, profile: host.profile }];
  const preview = useQuery({ ...routeQuery('previewHost', { params, query: asked }), gcTime: 0 });
  const change = useMutation({
    mutationFn: (body: typeof asked) => call('changeHost', { params, body }),
    onSuccess: onDone,
    onSettled: () => void refreshAll(),
  });
  const verb = action === 'connect' ? 'Connect' : 'Disconnect';
  return (
    <FormDialog
      title={`${verb} ${nameOf(host)}?`}
      action={verb}
      edit={change}
      input={preview.data?.files.length ? asked : null}
      onClose={onClose}
    >
      <Awaited label="the changes" query={preview}>
        {({ files, warnings }) => (
          <>
            <p>
              {files.length === 0 && 'There is nothing to change.'}
              {files.length > 0 && 'Its settings are backed up, and only these lines change. '}
              {files.length > 0 && action === 'connect' && 'Its conversations are then recorded in this store.'}
            </p>
            <Cautions lines={warnings} />
            {files.map(({ path, hunks }) => (
              <div key={path} className="host-file">
                <strong>
                  <UserText text={path} />
                </strong>
                {hunks.length === 0 && (
                  <p className="muted">
                    Memdesk's plugin will be {action === 'connect' ? 'installed here' : 'removed'}.
                  </p>
                )}
                {hunks.map((hunk, index) => (
                  <Diff key={index} {...hunk} />
                ))}
              </div>
            ))}
          </>
        )}
      </Awaited>
    </FormDialog>
  );
}

/** A hook that fails says nothing to its host, so this is where the person learns of it. */
export function HookFailures({
  failures,
  keptTurns,
}: {
  failures: HookFailure[];
  keptTurns: number;
}): ReactElement | null {
  if (failures.length + keptTurns === 0) return null;
  return (
    <div className="panel-row">
      <Notice tone="warning">
        <ul className="stack" aria-label="Hook failures">
          {failures.slice(0, MOST_FAILURES).map(({ host, message, at, count }) => (
            <li key={`${host} ${message}`}>
              <strong>
                A hook {host && `of ${HOSTS[host]} `}failed {count > 1 && `${plural(count, 'time')}, last `}
                <RelativeTime timestamp={at} />:
              </strong>{' '}
              <Advice text={message} />
            </li>
          ))}
          {keptTurns > 0 && <li>{plural(keptTurns, 'turn is', 'turns are')} kept until the store can be written.</li>}
          <li className="muted">
            No prompt was held back. <StoreCommand words="doctor --fix" /> clears this list.
          </li>
        </ul>
      </Notice>
    </div>
  );
}
