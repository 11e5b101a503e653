import { X } from 'lucide-react';
import { type ReactElement, type ReactNode, useState } from 'react';
import { Dialog as AriaDialog, Heading, Modal, ModalOverlay } from 'react-aria-components';
import { isField } from '../commands.ts';
import { IconButton } from '../controls/button.tsx';
import { DeliveryNotice } from './delivery-notice.tsx';
import './dialog.css';

interface DialogProps {
  title: string;
  onClose: () => void;
  /** Leaves out the title bar and the padding. */
  bare?: boolean;
  /** Keeps it open until its work is done. */
  busy?: boolean;
  children: ReactNode;
}

/** When the focused control is disabled or removed, the focus falls out of the dialog, and its keys stop working. */
function holdFocus(dialog: HTMLElement | null): (() => void) | undefined {
  if (!dialog) return undefined;
  const observer = new MutationObserver(() => {
    if (document.activeElement?.matches('body, :disabled')) dialog.focus({ preventScroll: true });
  });
  observer.observe(dialog, { subtree: true, childList: true, attributeFilter: ['disabled'] });
  return () => observer.disconnect();
}

/** A modal dialog, open for as long as it is rendered. */
export function Dialog({ title, onClose, bare, busy, children }: DialogProps): ReactElement {
  // A stray click beside the dialog must not throw away what was typed in it.
  const [isTypedIn, setTypedIn] = useState(false);
  return (
    <ModalOverlay
      className="dialog-backdrop"
      isOpen
      isDismissable={!busy && !isTypedIn}
      isKeyboardDismissDisabled={busy}
      onOpenChange={onClose}
    >
      <Modal className="dialog">
        <AriaDialog ref={holdFocus} className={bare ? 'dialog-bare' : 'dialog-body stack'} aria-label={title}>
          {!bare && (
            <div className="row">
              <Heading slot="title">{title}</Heading>
              <IconButton className="push" label="Close" icon={X} disabled={busy} onClick={onClose} />
            </div>
          )}
          {!bare && <DeliveryNotice />}
          <div className="dialog-content" onInput={({ target }) => !bare && isField(target) && setTypedIn(true)}>
            {children}
          </div>
        </AriaDialog>
      </Modal>
    </ModalOverlay>
  );
}

export function DialogActions({ children }: { children: ReactNode }): ReactElement {
  return <div className="dialog-actions row">{children}</div>;
}
