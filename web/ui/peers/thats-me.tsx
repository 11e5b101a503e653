import { useQuery } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import type { ListedPeer } from '../../../shared/schemas/browse.ts';
import { type SeenComparison, seenIn } from '../../../shared/schemas/questions.ts';
import { call } from '../../api/client.ts';
import { routeQuery } from '../../api/queries.ts';
import { useStatus } from '../../api/status.ts';
import { Button } from '../controls/button.tsx';
import { UserText } from '../controls/user-text.tsx';
import { FormDialog } from '../layout/form-dialog.tsx';
import { Awaited } from '../layout/states.tsx';
import { useEdit } from '../memory/use-edit.ts';
import { useAsShown } from '../use-as-shown.ts';
import { MergePreview } from './join-preview.tsx';

interface ThatsMeProps {
  peer: ListedPeer;
  /** Called with the peer that is the person from now on. */
  onDone: (myId: string) => void | Promise<void>;
}

export function ThatsMe({ peer, onDone }: ThatsMeProps): ReactElement | null {
  const myId = useStatus(({ me_id }) => me_id) ?? peer.id;
  const [isOpen, setOpen] = useState(false);
  const isSettled = peer.id === myId && peer.owner && !peer.unverified;
  if (peer.kind !== 'human' || (isSettled && !isOpen)) return null;
  return (
    <>
      <Button onClick={() => setOpen(true)}>That's me</Button>
      {isOpen && <MeDialog peer={peer} myId={myId} onDone={onDone} onClose={() => setOpen(false)} />}
    </>
  );
}

function MeDialog({ peer, myId, onDone, onClose }: ThatsMeProps & { myId: string; onClose: () => void }): ReactElement {
  const comparison = useQuery({
    ...routeQuery('compare', { params: { id: peer.id }, query: { with: myId } }),
    gcTime: 0,
  });
  const edit = useEdit(
    async (seen: SeenComparison) => {
      const reply = await call('sayMe', { body: { accounts: [peer.id], seen } });
      await onDone(myId);
      return reply;
    },
    () => `${peer.display_name} is you`,
  );
  const shown = useAsShown(comparison.data, edit.error, myId);
  return (
    <FormDialog
      title="Is this you?"
      action="Yes, that's me"
      edit={edit}
      input={shown ? seenIn(shown) : null}
      onClose={onClose}
    >
      <Awaited label="the preview" query={comparison}>
        {(loaded) => {
          const accounts = loaded.peer.aliases.map(({ alias }) => alias).filter((alias) => alias.includes(':'));
          return (
            <>
              <p>
                <UserText
                  text={`Whoever writes as ${accounts.join(' or ') || peer.display_name} counts as you, as does whoever uses this computer's terminal. Your agents may tell you anything that they know.`}
                />
              </p>
              {loaded.other && <MergePreview comparison={loaded} other={loaded.other} />}
            </>
          );
        }}
      </Awaited>
    </FormDialog>
  );
}
