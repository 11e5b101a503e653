import { useMutation, useQuery } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import type { ForgetItem, ForgetPreview, ForgetReceipt, ForgetTarget } from '../../../shared/schemas/forget.ts';
import { plural } from '../../../shared/text/text.ts';
import { call, hasCode } from '../../api/client.ts';
import { routeQuery } from '../../api/queries.ts';
import { Button } from '../controls/button.tsx';
import { TextField } from '../controls/field.tsx';
import { UserText } from '../controls/user-text.tsx';
import { Dialog, DialogActions } from '../layout/dialog.tsx';
import { Cautions, Failure } from '../layout/notice.tsx';
import { Awaited } from '../layout/states.tsx';
import { choicesOf, goes, type Ticks } from './choices.ts';
import { ItemGroups } from './item-groups.tsx';
import { closeForgetting } from './state.ts';

const WORD = 'forget';

interface PreviewDialogProps {
  target: ForgetTarget;
  onForgotten: (receipt: ForgetReceipt) => Promise<void>;
}

export function PreviewDialog({ target, onForgotten }: PreviewDialogProps): ReactElement {
  // It scans the whole store, so other writes do not refetch it. `seen` catches the ones that matter.
  const preview = useQuery({ ...routeQuery('previewForget', { query: target }), staleTime: 'static', gcTime: 0 });
  const [ticks, setTicks] = useState<Ticks>(new Map());
  const [typed, setTyped] = useState('');
  const forget = useMutation({
    mutationFn: ({ items, seen }: ForgetPreview) =>
      call('forget', { body: { ...target, ...choicesOf(items, ticks), seen } }),
    onSuccess: onForgotten,
    onError(error) {
      if (!hasCode(error, 'conflict')) return;
      setTyped('');
      void preview.refetch();
    },
  });
  const isReady = typed.trim().toLowerCase() === WORD && !forget.isPending && !preview.isFetching;
  const tick = (items: ForgetItem[], ticked: boolean): void =>
    setTicks(new Map([...ticks, ...items.map(({ key }) => [key, ticked] as const)]));

  return (
    <Dialog title="Forget for good" onClose={closeForgetting} busy={forget.isPending}>
      {preview.isLoading && <p className="muted">Searching the whole store. Nothing is erased until you confirm.</p>}
      <Awaited label="the preview" query={preview}>
        {(loaded) => (
          <form
            className="stack"
            onSubmit={(event) => {
              event.preventDefault();
              if (isReady) forget.mutate(loaded);
            }}
          >
            <p>
              This erases{' '}
              <strong>
                <UserText text={loaded.title} />
              </strong>{' '}
              and all that is ticked below. It is the one act in Memdesk that cannot be undone.
            </p>
            <Cautions lines={loaded.warnings} />
            <fieldset className="forget-items stack" disabled={forget.isPending}>
              <ItemGroups items={loaded.items} ticks={ticks} onTick={tick} />
            </fieldset>
            {loaded.backups.length > 0 && (
              <p className="muted">
                It may remain in {plural(loaded.backups.length, 'backup')}, which you can delete in the next step.
              </p>
            )}
            <div className="forget-confirm stack">
              {forget.error && <Failure error={forget.error} />}
              {preview.error && <Failure error={preview.error} />}
              <TextField
                label={`Type "${WORD}" to confirm`}
                autoComplete="off"
                autoCapitalize="none"
                readOnly={forget.isPending}
                value={typed}
                onChange={(event) => setTyped(event.target.value)}
              />
              <DialogActions>
                <span className="forget-state muted" role="status">
                  {forget.isPending || preview.isFetching ? (
                    <Working label={forget.isPending ? 'Erasing…' : 'Updating the list…'} />
                  ) : (
                    tally(loaded.items, ticks)
                  )}
                </span>
                <Button disabled={forget.isPending} onClick={closeForgetting}>
                  Cancel
                </Button>
                <Button type="submit" variant="danger" disabled={!isReady}>
                  Forget for good
                </Button>
              </DialogActions>
            </div>
          </form>
        )}
      </Awaited>
    </Dialog>
  );
}

function Working({ label }: { label: string }): ReactElement {
  return (
    <label className="row">
      <progress /> {label}
    </label>
  );
}

function tally(items: ForgetItem[], ticks: Ticks): string {
  const kept = items.filter((item) => item.optional && !goes(item, ticks)).length;
  return kept === 0 ? 'Everything listed goes' : plural(kept, 'unticked item stays', 'unticked items stay');
}
