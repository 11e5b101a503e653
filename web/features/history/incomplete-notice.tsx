import { useMutation } from '@tanstack/react-query';
import { Link } from '@tanstack/react-router';
import type { ReactElement } from 'react';
import { call } from '../../api/client.ts';
import { refreshAll } from '../../api/queries.ts';
import { useCanWrite } from '../../api/status.ts';
import { Button } from '../../ui/controls/button.tsx';
import { Failure, Notice } from '../../ui/layout/notice.tsx';

/** How to complete an import, or with `undoes` the undo of one, that was cut off. */
export function IncompleteNotice({ undoes }: { undoes: string | null }): ReactElement {
  const canWrite = useCanWrite();
  const finish = useMutation({
    mutationFn: (id: string) => call('undo', { params: { id }, body: {} }),
    onSettled: refreshAll,
  });
  if (undoes === null) {
    return (
      <Notice tone="warning">
        This import is still running, or was cut off. If it has stopped,{' '}
        <Link to="/settings" search={{ section: 'import' }}>
          import again
        </Link>{' '}
        to add the rest.
      </Notice>
    );
  }
  return (
    <>
      <Notice
        tone="warning"
        action={
          canWrite && (
            <Button small disabled={finish.isPending} onClick={() => finish.mutate(undoes)}>
              Finish the undo
            </Button>
          )
        }
      >
        This undo is still running, or was cut off, so part of the import is still in the store.
      </Notice>
      {finish.error && <Failure error={finish.error} />}
    </>
  );
}
