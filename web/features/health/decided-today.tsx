import { useMutation } from '@tanstack/react-query';
import { Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Today } from '../../../shared/findings/schemas.ts';
import { plural } from '../../../shared/text/text.ts';
import { useCanWrite } from '../../api/status.ts';
import { useCommands } from '../../ui/commands.ts';
import { Button } from '../../ui/controls/button.tsx';
import { useLastAct } from '../../ui/last-act.ts';
import { undoEdit } from '../../ui/memory/use-edit.ts';

/** The undo key goes back through the day's decisions, one for each press. */
export function DecidedToday({ decided, onUndone }: Pick<Today, 'decided'> & { onUndone: () => void }): ReactNode {
  const undoing = useMutation({ mutationFn: undoEdit, onSuccess: onUndone });
  const [last] = decided;
  const undoLast = last && !undoing.isPending && (() => undoing.mutate(last.id));
  useCommands({ undo: useLastAct() ?? undoLast });
  const canWrite = useCanWrite();
  return (
    last && (
      <>
        <span className="muted">{plural(decided.length, 'decision')} today</span>
        {canWrite && (
          <Button icon={Undo2} hint="undo" title={last.title} disabled={!undoLast} onClick={undoLast || undefined}>
            Undo the last
          </Button>
        )}
      </>
    )
  );
}
