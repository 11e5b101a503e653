import { useMutation } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import type { ListedCopy, Restored } from '../../../shared/schemas/backups.ts';
import { call } from '../../api/client.ts';
import { queryClient, refreshAll } from '../../api/queries.ts';
import { useStatus } from '../../api/status.ts';
import { RelativeTime } from '../../ui/controls/relative-time.tsx';
import { UserText } from '../../ui/controls/user-text.tsx';
import { FormDialog } from '../../ui/layout/form-dialog.tsx';
import { Bullets, Notice } from '../../ui/layout/notice.tsx';
import { showToast } from '../../ui/layout/toast.tsx';

const megabytes = new Intl.NumberFormat('en-US', { style: 'unit', unit: 'megabyte', maximumSignificantDigits: 3 });

const KINDS: Record<ListedCopy['kind'], string> = {
  backup: 'Backup',
  snapshot: 'Hourly snapshot',
  earlier_snapshot: 'Snapshot of a store that was lost or replaced',
};

export function fileName(path: string): string {
  return path.split(/[\\/]/).at(-1) ?? path;
}

export function CopyDetail({ kind, bytes, created_at }: ListedCopy): ReactElement {
  return (
    <>
      {KINDS[kind]} · {megabytes.format(bytes / 1e6)} · <RelativeTime timestamp={created_at} />
    </>
  );
}

interface RestoreDialogProps {
  /** As it was listed when the person chose it. */
  copy: ListedCopy;
  onRestored: (restored: Restored) => void;
  onClose: () => void;
}

export function RestoreDialog({ copy, onRestored, onClose }: RestoreDialogProps): ReactElement {
  const storePath = useStatus(({ db_path }) => db_path) ?? '';
  const restore = useMutation({
    mutationFn: ({ path, seen }: ListedCopy) => call('restoreBackup', { body: { path, seen } }),
    onSuccess(restored) {
      // Neither the undo key nor another screen's cached rows may reach back to the store as it was.
      queryClient.removeQueries({ type: 'inactive' });
      showToast({ message: 'Restored the store' });
      onRestored(restored);
    },
    onSettled: refreshAll,
  });
  return (
    <FormDialog
      title="Restore this copy?"
      action={restore.isPending ? 'Restoring…' : 'Restore'}
      danger
      edit={restore}
      input={copy}
      onClose={onClose}
    >
      <p>This replaces everything in the store, settings included:</p>
      <p>
        <code>
          <UserText text={storePath} />
        </code>
      </p>
      <p>It will hold what this copy holds:</p>
      <div>
        <strong>
          <UserText text={fileName(copy.path)} />
        </strong>
        <p className="muted">
          <CopyDetail {...copy} />
        </p>
      </div>
      <p>The store is backed up first, so you can go back. Anything forgotten since the copy was taken returns.</p>
    </FormDialog>
  );
}

export function RestoredNotice({ restored_from, backup_path, warnings }: Restored): ReactElement {
  const kept = backup_path ? ` The store as it was is in ${fileName(backup_path)}.` : '';
  return (
    <Notice tone={warnings.length > 0 ? 'warning' : 'success'}>
      <UserText text={`Restored from ${fileName(restored_from)}.${kept}`} />
      {warnings.length > 0 && <Bullets lines={warnings} />}
    </Notice>
  );
}
