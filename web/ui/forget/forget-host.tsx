import { type NavigateOptions, useNavigate } from '@tanstack/react-router';
import { type ReactElement, type ReactNode, useState, useSyncExternalStore } from 'react';
import { flushSync } from 'react-dom';
import type { ForgetReceipt } from '../../../shared/schemas/forget.ts';
import { dropAllRead } from '../../api/queries.ts';
import { dismissToast } from '../layout/toast.tsx';
import { dropTyped } from '../typed.ts';
import { PreviewDialog } from './preview-dialog.tsx';
import { ReceiptDialog } from './receipt-dialog.tsx';
import { type Asked, forgetting } from './state.ts';
import './forget.css';

function listOf({ target, sessionId }: Asked): NavigateOptions {
  if (target.peer !== undefined) return { to: '/peers/{-$id}', params: { id: undefined } };
  if (target.fact !== undefined) return { to: '/facts/{-$id}', params: { id: undefined } };
  return { to: '/sessions/{-$id}', params: { id: sessionId } };
}

/** Shows the forget dialog over the screen that it wraps, and starts that screen afresh once something is erased. */
export function ForgetHost({ children }: { children: ReactNode }): ReactElement {
  const step = useSyncExternalStore(forgetting.subscribe, forgetting.get);
  const navigate = useNavigate();
  const [isClearing, setClearing] = useState(false);

  async function finish(asked: Asked, receipt: ForgetReceipt): Promise<void> {
    // A mounted list keeps its old rows while it reloads, and would open the first of them.
    flushSync(() => setClearing(true));
    dismissToast();
    dropTyped();
    await navigate({ ...(asked.returnTo ?? listOf(asked)), search: {}, replace: true });
    flushSync(() => forgetting.set({ receipt }));
    dropAllRead();
    setClearing(false);
  }

  return (
    <>
      {!isClearing && children}
      {step && 'target' in step && (
        <PreviewDialog target={step.target} onForgotten={(receipt) => finish(step, receipt)} />
      )}
      {step && 'receipt' in step && <ReceiptDialog receipt={step.receipt} />}
    </>
  );
}
