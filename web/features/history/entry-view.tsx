import { useMutation, useQuery } from '@tanstack/react-query';
import { Link } from '@tanstack/react-router';
import { Redo2, Undo2 } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { RouteInput } from '../../../shared/routes/table.ts';
import type { HistoryEntry } from '../../../shared/schemas/history.ts';
import { call } from '../../api/client.ts';
import { refreshAll, routeQuery } from '../../api/queries.ts';
import { useCanWrite } from '../../api/status.ts';
import { Button } from '../../ui/controls/button.tsx';
import { RelativeTime } from '../../ui/controls/relative-time.tsx';
import { UserText } from '../../ui/controls/user-text.tsx';
import { useUndoKey } from '../../ui/last-act.ts';
import { Bullets, Notice } from '../../ui/layout/notice.tsx';
import { ReasonDialog } from '../../ui/layout/reason-dialog.tsx';
import { DetailHeader } from '../../ui/layout/split-view.tsx';
import { showToast } from '../../ui/layout/toast.tsx';
import { EntryBadges } from './entry-badges.tsx';
import { EntryChanges } from './entry-changes.tsx';
import { IncompleteNotice } from './incomplete-notice.tsx';
import { UndoFailure } from './undo-failure.tsx';

interface EntryViewProps {
  entry: HistoryEntry;
  /** Opens another entry, or with no id the list. */
  onOpen: (id: string | undefined) => void;
}

export function EntryView({ entry, onOpen }: EntryViewProps): ReactElement {
  const { id, undoes, undone_by, proposal_id, author_name, reason, notes } = entry;
  const canWrite = useCanWrite();
  const undone = useQuery({
    ...routeQuery('historyEntry', { params: { id: undoes ?? '' } }),
    enabled: undoes !== null,
  });
  // History does not keep an import's messages, so its undo cannot be taken back.
  const removedImport = undone.data?.kind === 'import';
  const isFinal = entry.kind === 'forget' || entry.erased;
  const isRejection = entry.kind === 'rejection';
  const canUndo = canWrite && undone_by === null && !isFinal && !isRejection && !undone.isLoading && !removedImport;
  const verb = entry.kind === 'undo' ? 'Redo' : 'Undo';
  const movesAlias = (undone.data ?? entry).changes.some(
    ({ change }) => change.op === 'merge_peers' || change.op === 'move_alias',
  );
  const [asking, setAsking] = useState(false);
  const undoHint = useUndoKey(canUndo && (() => setAsking(true)));

  const undo = useMutation({
    mutationFn: (body: RouteInput<'undo'>['body']) => call('undo', { params: { id }, body }),
    onSuccess(result) {
      showToast({ message: verb === 'Redo' ? 'Redone' : 'Undone' });
      onOpen(result.id);
    },
    onSettled() {
      setAsking(false);
      void refreshAll();
    },
  });

  return (
    <section className="entry" aria-label="Entry">
      <DetailHeader title={entry.title} badges={<EntryBadges entry={entry} />} onBack={() => onOpen(undefined)}>
        <p className="muted">
          <UserText text={entry.actor_name} /> · <RelativeTime timestamp={entry.created_at} />
          {author_name !== null && author_name !== entry.actor_name && (
            <UserText text={` · proposed by ${author_name}`} />
          )}
          <UserText text={` · via ${entry.via} · ${id}`} />
        </p>
        {reason && (
          <p className="entry-reason">
            <UserText text={reason} />
          </p>
        )}
        {entry.incomplete && undone_by === null && <IncompleteNotice undoes={undoes} />}
        {notes.length > 0 && (
          <Notice tone="accent">
            <Bullets lines={notes} />
          </Notice>
        )}
      </DetailHeader>
      <EntryChanges entry={entry} />
      {undo.error && !asking && (
        <UndoFailure
          error={undo.error}
          verb={verb}
          onRetry={(way) => undo.mutate({ reason: undo.variables?.reason, ...way })}
        />
      )}
      <div className="detail-actions entry-actions row">
        {proposal_id !== null && (
          <Link to="/review/{-$id}" params={{ id: proposal_id }} search={{ status: 'decided' }}>
            Open the proposal
          </Link>
        )}
        {undoes !== null && (
          <Link to="/history/{-$id}" params={{ id: undoes }}>
            Open the entry that this undid
          </Link>
        )}
        {undone_by !== null && (
          <Link to="/history/{-$id}" params={{ id: undone_by }}>
            Open its undo
          </Link>
        )}
        {isFinal && (
          <span className="muted push">
            {entry.erased
              ? 'Some of what this wrote has been forgotten, so it cannot be undone.'
              : 'Forgetting cannot be undone.'}
          </span>
        )}
        {isRejection && <span className="muted push">It wrote nothing. Its proposal can be reviewed again.</span>}
        {removedImport && <span className="muted push">To bring it back, run the import again.</span>}
        {canUndo && (
          <Button
            className="push"
            icon={verb === 'Redo' ? Redo2 : Undo2}
            hint={undoHint}
            onClick={() => setAsking(true)}
          >
            {verb}…
          </Button>
        )}
      </div>
      {asking && (
        <ReasonDialog
          title={`${verb} this entry`}
          action={verb}
          busy={undo.isPending}
          onConfirm={(why) => undo.mutate({ reason: why })}
          onClose={() => setAsking(false)}
        >
          <strong>
            <UserText text={entry.title} />
          </strong>
          <p className="muted">
            What this entry changed is put back as it was. Later, unrelated work stays.
            {movesAlias && ' Messages that an alias has sent since go with it, and so do facts that cite only those.'}
          </p>
        </ReasonDialog>
      )}
    </section>
  );
}
