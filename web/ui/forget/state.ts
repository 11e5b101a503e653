import type { ForgetReceipt, ForgetTarget } from '../../../shared/schemas/forget.ts';
import { createCell } from '../cell.ts';

export interface Asked {
  target: ForgetTarget;
  /** The session to return to once one of its messages has gone. */
  sessionId?: string;
}

/** Outside React, since the dialog outlives the screen that opened it. */
export const forgetting = createCell<Asked | { receipt: ForgetReceipt } | null>(null);

export function closeForgetting(): void {
  forgetting.set(null);
}
