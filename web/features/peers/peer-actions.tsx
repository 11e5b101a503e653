import { Merge, Pencil } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { PeerDetail } from '../../../shared/schemas/browse.ts';
import { call, conflictOf } from '../../api/client.ts';
import { useCommands } from '../../ui/commands.ts';
import { Button } from '../../ui/controls/button.tsx';
import { Checkbox } from '../../ui/controls/field.tsx';
import { ForgetButton } from '../../ui/forget/forget-button.tsx';
import { Failure } from '../../ui/layout/notice.tsx';
import { TextDialog } from '../../ui/layout/text-dialog.tsx';
import { useEdit } from '../../ui/memory/use-edit.ts';
import { ThatsMe } from '../../ui/peers/thats-me.tsx';
import { MergeDialog } from './merge-dialog.tsx';

export function PeerActions({ peer, onMerged }: { peer: PeerDetail; onMerged: (id: string) => void }): ReactElement {
  const [dialog, setDialog] = useState<'rename' | 'merge' | null>(null);
  const close = (): void => setDialog(null);
  useCommands({ merge: () => setDialog('merge') });
  const markOwner = useEdit(
    (owner: boolean) => call('editPeer', { params: { id: peer.id }, body: { owner, exact: true } }),
    (owner) => `${peer.display_name} is ${owner ? 'now' : 'no longer'} an owner`,
  );

  return (
    <div className="detail-actions peer-actions row">
      {markOwner.error && <Failure error={markOwner.error} />}
      {(peer.kind === 'human' || peer.owner) && (
        <Checkbox
          label="Owner: agents may tell them about anyone"
          checked={markOwner.isPending ? markOwner.variables : peer.owner}
          onChange={(event) => markOwner.mutate(event.target.checked)}
        />
      )}
      <div className="row push">
        <ForgetButton target={{ peer: peer.id }} />
        <ThatsMe peer={peer} onDone={onMerged} />
        <Button icon={Pencil} onClick={() => setDialog('rename')}>
          Rename…
        </Button>
        <Button icon={Merge} hint="merge" onClick={() => setDialog('merge')}>
          Merge into…
        </Button>
      </div>
      {dialog === 'rename' && <RenameDialog peer={peer} onClose={close} />}
      {dialog === 'merge' && <MergeDialog peer={peer} onMerged={onMerged} onClose={close} />}
    </div>
  );
}

function RenameDialog({ peer, onClose }: { peer: PeerDetail; onClose: () => void }): ReactElement {
  const [base, setBase] = useState(peer.display_name);
  const rename = useEdit(
    (display_name: string) => call('editPeer', { params: { id: peer.id }, body: { display_name, base, exact: true } }),
    (name) => `Renamed to ${name}`,
  );
  return (
    <TextDialog
      title="Rename this peer"
      label="Name"
      initial={peer.display_name}
      action="Rename"
      write={rename}
      onConfirm={(name) =>
        rename.mutate(name, { onSuccess: onClose, onError: (error) => setBase(conflictOf(error)?.now[0] ?? base) })
      }
      onClose={onClose}
    />
  );
}
