import { type CheckName, checkNameSchema, type ReviewedChange } from '../schemas/proposals.ts';
import { kindOf } from './table.ts';

const NAMES: Record<CheckName, string> = { rules: 'rules', meaning: 'meaning', second_look: 'second look' };

/** Whether a second look has read the change, and has no flag on it. */
export function passedSecondLook({ checked, flags }: ReviewedChange): boolean {
  return checked.includes('second_look') && !flags.some(({ check }) => check === 'second_look');
}

export function checksNotRun({ checked }: ReviewedChange): CheckName[] {
  return checkNameSchema.options.filter((name) => !checked.includes(name));
}

/** Only a fact is compared with its evidence and with memory. One from a bundle has a note in place of evidence. */
function statesFact(change: ReviewedChange): boolean {
  return kindOf(change).editable(change).includes('replaces') || change.checked_note !== null;
}

/** Which checks have seen a waiting change, in a line, or null if it states no fact. */
export function describeChecks(change: ReviewedChange, checking: boolean): string | null {
  if (!statesFact(change)) return null;
  const list = (names: CheckName[]): string => names.map((name) => NAMES[name]).join(', ');
  const notRun = checksNotRun(change);
  return [
    change.checked.length > 0 &&
      `Checked by ${list(change.checked)}${passedSecondLook(change) ? ' (no objection)' : ''}.`,
    change.checked_note,
    notRun.length > 0 && (checking ? 'Checking…' : `Not run: ${list(notRun)}.`),
  ]
    .filter(Boolean)
    .join(' ');
}
