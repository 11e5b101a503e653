import { useMutation } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import { call } from '../../../api/client.ts';
import { queryClient, refreshAll } from '../../../api/queries.ts';
import { keepToken } from '../../../api/token.ts';
import { Button } from '../../../ui/controls/button.tsx';
import { ConfirmDialog } from '../../../ui/layout/confirm-dialog.tsx';
import { showToast } from '../../../ui/layout/toast.tsx';

export function TokenRow({ isFixed, onChanged }: { isFixed: boolean; onChanged: () => void }): ReactElement {
  const [isAsking, setIsAsking] = useState(false);
  const change = useMutation({
    mutationFn: () => call('changeToken', {}),
    async onSuccess({ token }) {
      keepToken(token);
      // A read that left with the old token would come back refused, and show the sign-in page.
      await queryClient.cancelQueries();
      setIsAsking(false);
      onChanged();
      showToast({ message: 'The token is changed, and every other browser is signed out' });
      await refreshAll();
    },
  });
  if (isFixed) {
    return (
      <p className="panel-row muted">
        The token comes from <code>MEMDESK_TOKEN</code>, so it cannot be changed here. To sign every browser out, change
        that variable and restart Memdesk.
      </p>
    );
  }
  return (
    <div className="panel-row item-row">
      <p>Lost a phone, or shared the link? A new token signs every other browser out.</p>
      <Button onClick={() => setIsAsking(true)}>Change token…</Button>
      {isAsking && (
        <ConfirmDialog
          title="Change the token?"
          action="Change token"
          danger
          disabled={change.isPending}
          error={change.error}
          onConfirm={() => change.mutate()}
          onClose={() => {
            setIsAsking(false);
            change.reset();
          }}
        >
          <p>
            This browser stays signed in. Every other browser and script is signed out at once, and the links and codes
            that you had stop working.
          </p>
        </ConfirmDialog>
      )}
    </div>
  );
}
