import type { Change, ReviewedWindow } from '../../shared/changes/changes.ts';
import type { NewQuestion } from '../store/ledger/questions.ts';

/** What enters the write path, from a patch or anywhere else: checked changes, and what came with them. */
export interface Draft {
  type: string;
  changes: Change[];
  /** Written by an agent or by maintenance, not typed by whoever applies it, so it overrules no rejection. */
  suggested?: true;
  reason?: string | null | undefined;
  window?: ReviewedWindow | null;
  questions?: NewQuestion[];
  warnings?: string[];
  /** The input as it arrived, for a person who wants to see it. */
  patch?: unknown;
}

/** One that its actor wrote, which `apply` never holds back. */
export type OwnDraft = Draft & { suggested?: never };

/** Who is acting, and through which entry point. */
export interface Actor {
  actor: string;
  via: string;
  /** Its write needs approval, whatever the policy. */
  alwaysWaits?: true;
}

export const REVIEWER: Actor = { actor: 'reviewer', via: 'dashboard' };
export const OPERATOR: Actor = { actor: 'operator', via: 'cli' };
