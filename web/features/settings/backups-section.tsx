import { useMutation } from '@tanstack/react-query';
import { DatabaseBackup } from 'lucide-react';
import type { ReactElement } from 'react';
import type { SettingsReply } from '../../../shared/settings.ts';
import { plural } from '../../../shared/text.ts';
import { call } from '../../api/client.ts';
import { refreshAll } from '../../api/queries.ts';
import { useCanWrite } from '../../api/status.ts';
import { Button } from '../../ui/button.tsx';
import { Failure } from '../../ui/notice.tsx';
import { Panel } from '../../ui/panel.tsx';
import { RelativeTime } from '../../ui/relative-time.tsx';
import { showToast } from '../../ui/toast.tsx';
import { UserText } from '../../ui/user-text.tsx';
import { NumberSetting } from './number-setting.tsx';

const megabytes = new Intl.NumberFormat('en-US', { style: 'unit', unit: 'megabyte', maximumSignificantDigits: 3 });

function describe(keep: number): string {
  return `Memdesk keeps ${plural(keep, 'automatic backup')}`;
}

export function BackupsSection({ backups, keep }: Pick<SettingsReply, 'backups'> & { keep: number }): ReactElement {
  const canWrite = useCanWrite();
  const backUp = useMutation({
    mutationFn: () => call('backUp', {}),
    async onSuccess() {
      showToast({ message: 'Backed up the store' });
      await refreshAll();
    },
  });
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
        {backups.length === 0 && 'There is no backup yet. '}A backup is a whole copy of the store, kept in the same
        folder. Memdesk also takes one before an upgrade, an import or a restore, and prunes only those. To go back to
        one, run <code>memdesk restore FILE</code>.
      </p>
      <NumberSetting
        setting="backups.keep"
        value={keep}
        unit="Automatic backups to keep"
        subject="The number of backups"
        describe={describe}
      />
      {backUp.error && (
        <div className="panel-row">
          <Failure error={backUp.error} />
        </div>
      )}
      <ul>
        {backups.map(({ path, bytes, created_at }) => (
          <li key={path} className="panel-row row">
            <code title={path}>
              <UserText text={path.split(/[\\/]/).at(-1) ?? path} />
            </code>
            <span className="muted push">
              {megabytes.format(bytes / 1e6)} · <RelativeTime timestamp={created_at} />
            </span>
          </li>
        ))}
      </ul>
    </Panel>
  );
}
