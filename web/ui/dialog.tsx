import { X } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { Dialog as AriaDialog, Heading, Modal, ModalOverlay } from 'react-aria-components';
import { IconButton } from './button.tsx';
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

/** A modal dialog, open for as long as it is rendered. */
export function Dialog({ title, onClose, bare, busy, children }: DialogProps): ReactElement {
  return (
    <ModalOverlay
      className="dialog-backdrop"
      isOpen
      isDismissable={!busy}
      isKeyboardDismissDisabled={busy}
      onOpenChange={onClose}
    >
      <Modal className="dialog">
        <AriaDialog className={bare ? 'dialog-bare' : 'dialog-body stack'} aria-label={title}>
          {!bare && (
            <div className="row">
              <Heading slot="title">{title}</Heading>
              <IconButton className="push" label="Close" icon={X} disabled={busy} onClick={onClose} />
            </div>
          )}
          {children}
        </AriaDialog>
      </Modal>
    </ModalOverlay>
  );
}

export function DialogActions({ children }: { children: ReactNode }): ReactElement {
  return <div className="dialog-actions row">{children}</div>;
}
