import { useMutation } from '@tanstack/react-query';
import { Trash2 } from 'lucide-react';
import type { ReactElement } from 'react';
import { KINDS } from '../../../shared/forget-kinds.ts';
import { type ForgetReceipt, forgetItemSchema } from '../../../shared/schemas/forget.ts';
import { plural } from '../../../shared/text/text.ts';
import { call } from '../../api/client.ts';
import { Button } from '../controls/button.tsx';
import { Dialog, DialogActions } from '../layout/dialog.tsx';
import { Bullets, Failure, Notice } from '../layout/notice.tsx';
import { ScrollRegion } from '../layout/scroll-region.tsx';
import { closeForgetting } from './state.ts';

export function ReceiptDialog({ receipt }: { receipt: ForgetReceipt }): ReactElement {
  const { erased, kept, complete, warnings, backups, untouched } = receipt;
  const counts = forgetItemSchema.shape.kind.options.flatMap((kind) =>
    erased[kind] ? plural(erased[kind], KINDS[kind].one, KINDS[kind].many) : [],
  );
  return (
    <Dialog title={complete ? 'Forgotten' : 'Not completely forgotten'} onClose={closeForgetting}>
      <Notice tone={complete ? 'success' : 'danger'}>
        {complete ? "It is gone from the store's file." : <strong>One step is left.</strong>}
        {warnings.length > 0 && <Bullets lines={warnings} />}
      </Notice>
      <section className="forget-part">
        <h3>Erased</h3>
        <p>
          {counts.join(', ')}.{kept > 0 && ` ${plural(kept, 'unticked item stays', 'unticked items stay')}.`}
        </p>
      </section>
      <section className="forget-part">
        <h3>Not touched, and may still hold it</h3>
        <Bullets lines={untouched} />
      </section>
      {backups.length > 0 && <Backups paths={backups} />}
      <DialogActions>
        <Button variant="primary" onClick={closeForgetting}>
          Done
        </Button>
      </DialogActions>
    </Dialog>
  );
}

function Backups({ paths }: { paths: string[] }): ReactElement {
  const deletion = useMutation({ mutationFn: () => call('deleteBackups', { body: { paths } }) });
  return (
    <section className="forget-part">
      <h3>Memdesk's own backups</h3>
      <p role="status">
        {deletion.data
          ? `Deleted ${plural(deletion.data.deleted.length, 'backup')}. You can make a new one in Settings.`
          : 'These may still hold it. Once they are deleted, you cannot restore the store from them.'}
      </p>
      {!deletion.data && (
        <>
          <ScrollRegion className="forget-backups muted" label="Backup files">
            <Bullets lines={paths} />
          </ScrollRegion>
          {deletion.error && <Failure error={deletion.error} />}
          <Button variant="danger" icon={Trash2} disabled={deletion.isPending} onClick={() => deletion.mutate()}>
            Delete {plural(paths.length, 'backup')}
          </Button>
        </>
      )}
    </section>
  );
}
