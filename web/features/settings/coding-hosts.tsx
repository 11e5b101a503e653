import { useMutation, useQuery } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import { CODING_HOST_IDS, CODING_HOSTS, type CodingHost } from '../../../shared/coding-hosts.ts';
import type { HookFailure, HostChange, HostState } from '../../../shared/schemas/connections.ts';
import { plural } from '../../../shared/text/text.ts';
import { call } from '../../api/client.ts';
import { refreshAll, routeQuery } from '../../api/queries.ts';
import { useCanWrite } from '../../api/status.ts';
import { Badge } from '../../ui/controls/badge.tsx';
import { Button } from '../../ui/controls/button.tsx';
import { CopyButton } from '../../ui/controls/copy-button.tsx';
import { RelativeTime } from '../../ui/controls/relative-time.tsx';
import { StoreCommand } from '../../ui/controls/store-command.tsx';
import { UserText } from '../../ui/controls/user-text.tsx';
import { FormDialog } from '../../ui/layout/form-dialog.tsx';
import { Notice } from '../../ui/layout/notice.tsx';
import { Awaited } from '../../ui/layout/states.tsx';
import { Diff } from '../../ui/memory/diff-view.tsx';
import { ItemRow } from './item-row.tsx';

type Asked = Pick<HostChange, 'host' | 'action'>;

const MOST_FAILURES = 5;

/** A row for each coding agent, with the button that connects it. */
export function CodingHosts({ hosts }: { hosts: HostState[] }): ReactElement {
  const [asked, setAsked] = useState<Asked | null>(null);
  const [done, setDone] = useState<HostChange | null>(null);
  return (
    <>
      <ul aria-label="Coding agents">
        {CODING_HOST_IDS.map((host) => {
          const state = hosts.find((one) => one.host === host);
          return state ? (
            <HostRow
              key={host}
              {...state}
              done={done?.host === host ? done : null}
              onAsk={(action) => setAsked({ host, action })}
            />
          ) : (
            <CommandRow key={host} host={host} />
          );
        })}
      </ul>
      {asked && <HostDialog asked={asked} onDone={setDone} onClose={() => setAsked(null)} />}
    </>
  );
}

/** The demo does not touch the person's files. */
function CommandRow({ host }: { host: CodingHost }): ReactElement {
  const command = `memdesk connect ${host} --apply`;
  return (
    <ItemRow name={CODING_HOSTS[host]} detail={<code>{command}</code>}>
      <CopyButton text={command} what={`the command for ${CODING_HOSTS[host]}`} />
    </ItemRow>
  );
}

interface HostRowProps extends HostState {
  /** What was just done to it here. */
  done: HostChange | null;
  onAsk: (action: Asked['action']) => void;
}

function HostRow({ host, state, problems, last_contact_at, done, onAsk }: HostRowProps): ReactElement {
  const name = CODING_HOSTS[host];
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
          <Warnings lines={problems} />
        </li>
      )}
    </>
  );
}

function Warnings({ lines }: { lines: string[] }): ReactElement[] {
  return lines.map((line) => (
    <Notice key={line} tone="warning">
      <UserText text={line} />
    </Notice>
  ));
}

interface HostDialogProps {
  asked: Asked;
  onDone: (change: HostChange) => void;
  onClose: () => void;
}

function HostDialog({ asked: { host, action }, onDone, onClose }: HostDialogProps): ReactElement {
  const preview = useQuery({ ...routeQuery('previewHost', { params: { host }, query: { action } }), gcTime: 0 });
  const change = useMutation({
    mutationFn: (body: Pick<Asked, 'action'>) => call('changeHost', { params: { host }, body }),
    onSuccess: onDone,
    onSettled: () => void refreshAll(),
  });
  const verb = action === 'connect' ? 'Connect' : 'Disconnect';
  return (
    <FormDialog
      title={`${verb} ${CODING_HOSTS[host]}?`}
      action={verb}
      edit={change}
      input={preview.data?.files.length ? { action } : null}
      onClose={onClose}
    >
      <Awaited label="the changes" query={preview}>
        {({ files, warnings, agent }) => (
          <>
            <p>
              {files.length === 0 && 'There is nothing to change.'}
              {files.length > 0 && 'Its settings are backed up, and only these lines change. '}
              {files.length > 0 && action === 'connect' && (
                <UserText text={`Its conversations are then recorded in this store, as the agent ${agent}.`} />
              )}
            </p>
            <Warnings lines={warnings} />
            {files.map(({ path, hunks }) => (
              <div key={path} className="host-file">
                <strong>
                  <UserText text={path} />
                </strong>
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
                A hook {host && `of ${CODING_HOSTS[host]} `}failed {count > 1 && `${plural(count, 'time')}, last `}
                <RelativeTime timestamp={at} />:
              </strong>{' '}
              <UserText text={message} />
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
