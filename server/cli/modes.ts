import { MemdeskError } from '../../shared/errors.ts';
import { type Delivery, type Mode, operatorMode } from '../review/submit.ts';
import type { Store } from '../store/store.ts';
import { advice, plain } from './output.ts';
import { reading, writing } from './stores.ts';

export interface ModeFlags {
  dryRun?: boolean;
  apply?: boolean;
  propose?: boolean;
}

export function modeOf({ dryRun, apply, propose }: ModeFlags): Mode {
  if (dryRun) return 'dry-run';
  if (apply) return 'apply';
  if (propose) return 'propose';
  throw new MemdeskError(
    'invalid',
    'Say what to do: add --dry-run to see the changes, --propose to queue them, or --apply to make them.',
  );
}

/** A dry run only reads. */
export async function inMode<T>(db: string, mode: Mode, work: (store: Store, mode: Mode) => T): Promise<T> {
  return mode === 'dry-run'
    ? reading(db, (store) => work(store, mode))
    : writing(db, (store) => work(store, operatorMode(store, mode)));
}

/** What became of some changes, and the next step. */
export function deliveryLines({ status, history_id, proposal_id, dropped = [] }: Partial<Delivery>): string[] {
  const outcome = {
    dry_run: 'This was a dry run. Use --apply to make these changes, or --propose to queue them.',
    applied: history_id
      ? `Applied as ${history_id}. "memdesk undo ${history_id}" takes it back.`
      : 'The store already said all of this.',
    pending_review: `Waiting for review as ${proposal_id}.`,
    nothing_new: 'There is nothing new to review.',
  };
  return [...dropped.map(({ message }) => plain(message)), ...(status ? [advice(outcome[status])] : [])];
}
