import { useMutation } from '@tanstack/react-query';
import { useNavigate } from '@tanstack/react-router';
import { Wrench } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { plural } from '../../../shared/text/text.ts';
import { call } from '../../api/client.ts';
import { refreshAll } from '../../api/queries.ts';
import { useCommands } from '../../ui/commands.ts';
import { Button } from '../../ui/controls/button.tsx';
import { Checkbox } from '../../ui/controls/field.tsx';
import { Dialog, DialogActions } from '../../ui/layout/dialog.tsx';
import { Failure, Notice } from '../../ui/layout/notice.tsx';
import { showToast } from '../../ui/layout/toast.tsx';

export function RunMaintenance(): ReactElement {
  const [isOpen, setOpen] = useState(false);
  const open = (): void => setOpen(true);
  useCommands({ maintenance: open });
  return (
    <>
      <Button small variant="quiet" icon={Wrench} aria-label="Run maintenance" title="Run maintenance" onClick={open}>
        <span className="maintenance-label">Maintenance…</span>
      </Button>
      {isOpen && <MaintenanceDialog onClose={() => setOpen(false)} />}
    </>
  );
}

function MaintenanceDialog({ onClose }: { onClose: () => void }): ReactElement {
  const navigate = useNavigate();
  const [promote, setPromote] = useState(false);
  const run = useMutation({
    mutationFn: () => call('proposeMaintenance', { body: { promote_candidates: promote } }),
    async onSuccess({ proposal_ids: ids }) {
      if (ids.length === 0) return;
      await refreshAll();
      onClose();
      showToast({ message: `Maintenance has ${plural(ids.length, 'proposal')} for you` });
      await navigate({ to: '/review/{-$id}', params: { id: ids[0] } });
    },
  });
  return (
    <Dialog title="Run maintenance" onClose={onClose}>
      <p className="muted">
        Finds candidates that repeat an active fact, and drafts a card for anyone who has never had one. The plan waits
        in the queue: nothing changes until you apply it.
      </p>
      <Checkbox
        label="Also promote confident candidates"
        checked={promote}
        onChange={(event) => {
          setPromote(event.target.checked);
          run.reset();
        }}
      />
      <div role="status">
        {run.data?.proposal_ids.length === 0 && <Notice tone="success">There was nothing to do.</Notice>}
        {run.error && <Failure error={run.error} />}
      </div>
      <DialogActions>
        <Button onClick={onClose}>Cancel</Button>
        <Button
          variant="primary"
          autoFocus
          aria-disabled={run.isPending}
          onClick={() => !run.isPending && run.mutate()}
        >
          {run.isPending ? 'Running…' : 'Run'}
        </Button>
      </DialogActions>
    </Dialog>
  );
}
