import { Plus, Trash2 } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { RouteInput } from '../../../shared/routes/table.ts';
import type { PeerDetail } from '../../../shared/schemas/browse.ts';
import type { Alias } from '../../../shared/schemas/rows.ts';
import { call, conflictOf } from '../../api/client.ts';
import { useCanWrite } from '../../api/status.ts';
import { Button, IconButton } from '../../ui/controls/button.tsx';
import { UserText } from '../../ui/controls/user-text.tsx';
import { Dialog } from '../../ui/layout/dialog.tsx';
import { Failure } from '../../ui/layout/notice.tsx';
import { Panel } from '../../ui/layout/panel.tsx';
import { useEdit } from '../../ui/memory/use-edit.ts';
import { AliasBadge } from '../../ui/peers/peer-badges.tsx';
import { PeerComboBox } from '../../ui/peers/peer-combo-box.tsx';
import { type Editor, useEditor } from '../../ui/typed.ts';
import { AddForm } from './add-form.tsx';

function useAliasEdit(verb: string, editor?: Editor) {
  return useEdit(
    (body: RouteInput<'setAlias'>['body']) => {
      const saving = call('setAlias', { body: { ...body, exact: true } });
      return editor?.closeAfter(saving) ?? saving;
    },
    ({ alias }) => `${verb} ${alias}`,
  );
}

export function PeerAliases({ peer }: { peer: PeerDetail }): ReactElement {
  const canWrite = useCanWrite();
  const adding = useEditor(`new alias ${peer.id}`);
  const [moving, setMoving] = useState<Alias>();
  return (
    <Panel
      title="Aliases"
      actions={
        canWrite && (
          <Button small variant="quiet" icon={Plus} onClick={adding.open}>
            Add alias
          </Button>
        )
      }
    >
      {adding.isOpen && <NewAlias peerId={peer.id} editor={adding} />}
      {peer.aliases.length === 0 && <p className="panel-row muted">No account or other name points at this peer.</p>}
      <ul>
        {peer.aliases.map((alias) => (
          <AliasRow key={alias.alias} alias={alias} onMove={() => setMoving(alias)} />
        ))}
      </ul>
      {moving && <MoveDialog alias={moving} onClose={() => setMoving(undefined)} />}
    </Panel>
  );
}

function AliasRow({ alias, onMove }: { alias: Alias; onMove: () => void }): ReactElement {
  const canWrite = useCanWrite();
  const verify = useAliasEdit('Verified');
  const removal = useEdit(
    () => call('removeAlias', { body: { alias: alias.alias, peer: alias.peer_id } }),
    () => `Removed ${alias.alias}`,
  );
  const error = removal.error ?? verify.error;
  return (
    <li className="alias-row panel-row row">
      <div className="alias-name row">
        <code>
          <UserText text={alias.alias} />
        </code>
        <AliasBadge alias={alias} />
        <span className="panel-note">{alias.source && <UserText text={`from ${alias.source}`} />}</span>
      </div>
      {canWrite && (
        <div className="row push">
          {!alias.verified && (
            <Button
              small
              disabled={verify.isPending}
              onClick={() => verify.mutate({ alias: alias.alias, peer: alias.peer_id, base: alias.peer_id })}
            >
              Verify
            </Button>
          )}
          <Button small variant="quiet" onClick={onMove}>
            Move…
          </Button>
          <IconButton
            label={`Remove ${alias.alias}`}
            icon={Trash2}
            disabled={removal.isPending}
            onClick={() => removal.mutate(undefined)}
          />
        </div>
      )}
      {error && <Failure error={error} />}
    </li>
  );
}

function NewAlias({ peerId, editor }: { peerId: string; editor: Editor }): ReactElement {
  const add = useAliasEdit('Added', editor);
  const save = (alias: string, base: string | null): void => add.mutate({ alias, peer: peerId, base });
  const holder = conflictOf(add.error)?.now[0];
  return (
    <>
      <AddForm
        label="New alias"
        placeholder="telegram:1001"
        busy={add.isPending}
        onAdd={(alias) => save(alias, null)}
        editor={editor}
      />
      {add.error && (
        <div className="panel-row">
          <Failure
            error={add.error}
            action={
              holder !== undefined && (
                <Button small onClick={() => save(add.variables.alias, holder)}>
                  Move it here
                </Button>
              )
            }
          />
        </div>
      )}
    </>
  );
}

function MoveDialog({ alias: { alias, peer_id }, onClose }: { alias: Alias; onClose: () => void }): ReactElement {
  const move = useAliasEdit('Moved');
  return (
    <Dialog title="Move this alias" onClose={onClose}>
      <p className="muted">
        <UserText
          text={`Whoever writes as ${alias} will count as the peer that you pick, and be told what that peer is told. Stored messages and facts stay here.`}
        />
      </p>
      <PeerComboBox
        label="Move to"
        exceptId={peer_id}
        autoFocus
        onPick={(peer) => move.mutate({ alias, peer, base: peer_id }, { onSuccess: onClose })}
      />
      {move.error && <Failure error={move.error} />}
    </Dialog>
  );
}
