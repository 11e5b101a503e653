import type { NavigateOptions } from '@tanstack/react-router';
import type { ForgetReceipt, ForgetTarget } from '../../../shared/schemas/forget.ts';
import { createCell } from '../cell.ts';

export interface Asked {
  target: ForgetTarget;
  /** The session to return to once one of its messages has gone. */
  sessionId?: string;
  /** Where to go on afterwards, in place of the list that it was in. */
  returnTo?: NavigateOptions;
}

/** Outside React, since the dialog outlives the screen that opened it. */
export const forgetting = createCell<Asked | { receipt: ForgetReceipt } | null>(null);

export function closeForgetting(): void {
  forgetting.set(null);
}
