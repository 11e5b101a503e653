import { X } from 'lucide-react';
import { type ReactElement, useEffect, useState, useSyncExternalStore } from 'react';
import { createCell } from '../cell.ts';
import { Button, IconButton } from '../controls/button.tsx';
import { UserText } from '../controls/user-text.tsx';
import { offerUndo, useLastAct } from '../last-act.ts';
import './toast.css';

interface Toast {
  message: string;
  /** It does not go by itself. */
  stays?: true;
  action?: { label: string; run: () => void } | undefined;
}

const SHOWN_MS = 12_000;
const current = createCell<Toast | null>(null);

/** Confirms something that worked, in place of the last toast. A failure belongs inline instead. */
export function showToast(toast: Toast): void {
  current.set(toast);
}

/** Confirms an act, and makes it the one that the undo key takes back. */
export function showUndoable(message: string, undo: () => void, label = 'Undo'): void {
  offerUndo(undo);
  showToast({ message, action: { label, run: undo } });
}

/** For an undo that was not sent. It began in a toast, so it has no other place to be tried again. */
export function showRetry(message: string, undo: () => void): void {
  offerUndo(undo);
  showToast({ message, stays: true, action: { label: 'Try again', run: undo } });
}

export function dismissToast(): void {
  current.set(null);
}

export function ToastRegion(): ReactElement {
  const toast = useSyncExternalStore(current.subscribe, current.get);
  return (
    <div className="toast-region" role="status">
      {toast && <ToastView toast={toast} />}
    </div>
  );
}

function ToastView({ toast }: { toast: Toast }): ReactElement {
  const [held, setHeld] = useState(false);
  useEffect(() => {
    const timer =
      held || toast.stays ? undefined : setTimeout(() => current.get() === toast && dismissToast(), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [toast, held]);

  const { message, action } = toast;
  const undoLast = useLastAct();
  return (
    <div
      className="toast"
      onPointerEnter={() => setHeld(true)}
      onPointerLeave={() => setHeld(false)}
      onFocus={() => setHeld(true)}
      onBlur={() => setHeld(false)}
    >
      <UserText text={message} />
      {action && (
        <Button
          small
          hint={action.run === undoLast ? 'undo' : undefined}
          onClick={() => {
            dismissToast();
            action.run();
          }}
        >
          {action.label}
        </Button>
      )}
      <IconButton className="push" label="Dismiss" icon={X} onClick={dismissToast} />
    </div>
  );
}
