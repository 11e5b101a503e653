import { useMutation, useQuery } from '@tanstack/react-query';
import { DatabaseBackup } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { ListedCopy, Restored } from '../../../shared/schemas/backups.ts';
import { plural } from '../../../shared/text/text.ts';
import { call } from '../../api/client.ts';
import { refreshAll, routeQuery } from '../../api/queries.ts';
import { useCanWrite } from '../../api/status.ts';
import { Button } from '../../ui/controls/button.tsx';
import { Failure } from '../../ui/layout/notice.tsx';
import { Panel } from '../../ui/layout/panel.tsx';
import { showToast } from '../../ui/layout/toast.tsx';
import { ItemRow } from './item-row.tsx';
import { NumberSetting } from './number-setting.tsx';
import { CopyDetail, fileName, RestoreDialog, RestoredNotice } from './restore-dialog.tsx';

function describe(keep: number): string {
  return `Memdesk keeps ${plural(keep, 'automatic backup')}`;
}

export function BackupsSection({ keep }: { keep: number }): ReactElement {
  const canWrite = useCanWrite();
  const copies = useQuery(routeQuery('listBackups', { query: { limit: -1 } }));
  const [chosen, setChosen] = useState<ListedCopy | null>(null);
  const [restored, setRestored] = useState<Restored | null>(null);
  const backUp = useMutation({
    mutationFn: () => call('backUp', {}),
    async onSuccess() {
      showToast({ message: 'Backed up the store' });
      await refreshAll();
    },
  });
  const error = backUp.error ?? copies.error;
  return (
    <Panel
      title="Backups"
      actions={
        canWrite && (
          <Button small icon={DatabaseBackup} disabled={backUp.isPending} onClick={() => backUp.mutate()}>
            {backUp.isPending ? 'Backing up…' : 'Back up now'}
          </Button>
        )
      }
    >
      <p className="panel-row muted">
        {copies.data?.total === 0 && 'There is no backup yet. '}A backup is a whole copy of the store, kept in the same
        folder. Memdesk also takes one before an upgrade, an import or a restore, and prunes only those.
      </p>
      <NumberSetting
        setting="backups.keep"
        value={keep}
        unit="Automatic backups to keep"
        subject="The number of backups"
        describe={describe}
      />
      {(error || restored) && (
        <div className="panel-row stack">
          {error && <Failure error={error} />}
          {restored && <RestoredNotice {...restored} />}
        </div>
      )}
      <ul>
        {copies.data?.items.map((copy) => (
          <ItemRow key={copy.path} name={fileName(copy.path)} detail={<CopyDetail {...copy} />}>
            {canWrite && (
              <Button small aria-label={`Restore ${fileName(copy.path)}`} onClick={() => setChosen(copy)}>
                Restore
              </Button>
            )}
          </ItemRow>
        ))}
      </ul>
      {chosen && <RestoreDialog copy={chosen} onRestored={setRestored} onClose={() => setChosen(null)} />}
    </Panel>
  );
}
