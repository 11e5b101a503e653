import { useQuery } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import { type SeenComparison, seenIn } from '../../../shared/schemas/questions.ts';
import type { Peer } from '../../../shared/schemas/rows.ts';
import { call } from '../../api/client.ts';
import { routeQuery } from '../../api/queries.ts';
import { Button } from '../../ui/controls/button.tsx';
import { UserText } from '../../ui/controls/user-text.tsx';
import { Dialog, DialogActions } from '../../ui/layout/dialog.tsx';
import { Failure } from '../../ui/layout/notice.tsx';
import { Awaited } from '../../ui/layout/states.tsx';
import { useEdit } from '../../ui/memory/use-edit.ts';
import { MergePreview, NewlyTold } from '../../ui/peers/join-preview.tsx';
import { PeerComboBox } from '../../ui/peers/peer-combo-box.tsx';
import { useAsShown } from '../../ui/use-as-shown.ts';

interface MergeDialogProps {
  peer: Peer;
  onMerged: (intoId: string) => void;
  onClose: () => void;
}

export function MergeDialog({ peer, onMerged, onClose }: MergeDialogProps): ReactElement {
  const [intoId, setIntoId] = useState<string>();
  const params = { id: peer.id };
  const comparison = useQuery({
    ...routeQuery('compare', { params, query: { with: intoId } }),
    enabled: intoId !== undefined,
    gcTime: 0,
  });
  const merge = useEdit(
    async ({ into, seen }: { into: Peer; seen: SeenComparison }) => {
      const reply = await call('mergePeer', { params, body: { into: into.id, seen } });
      onMerged(into.id);
      return reply;
    },
    ({ into }) => `Merged into ${into.display_name}`,
  );
  const shown = useAsShown(comparison.data, merge.error, intoId);
  const target = shown?.merge && shown.other && { into: shown.other.peer, seen: seenIn(shown) };

  return (
    <Dialog title="Merge this peer" onClose={onClose}>
      <PeerComboBox label="Merge into" exceptId={peer.id} autoFocus onPick={setIntoId} />
      {intoId === undefined ? (
        <p className="muted">Pick the peer to keep. You will see what moves before anything is written.</p>
      ) : (
        <Awaited label="the preview" query={comparison}>
          {(loaded) =>
            loaded.other && (
              <>
                <strong>
                  <UserText
                    text={`${peer.display_name} (${peer.id}) becomes ${loaded.other.peer.display_name} (${loaded.other.peer.id})`}
                  />
                </strong>
                <MergePreview comparison={loaded} other={loaded.other} />
                <NewlyTold comparison={loaded} other={loaded.other} />
              </>
            )
          }
        </Awaited>
      )}
      {merge.error && <Failure error={merge.error} />}
      <DialogActions>
        <Button onClick={onClose}>Cancel</Button>
        <Button variant="primary" disabled={!target || merge.isPending} onClick={() => target && merge.mutate(target)}>
          Merge
        </Button>
      </DialogActions>
    </Dialog>
  );
}
