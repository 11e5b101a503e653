import { type Change, type ChangeOf, isNewFact } from '../../shared/changes/changes.ts';
import type { Flag } from '../../shared/schemas/proposals.ts';
import { statementForm } from '../../shared/text/text.ts';
import type { Store } from '../store/store.ts';
import { getFact } from '../store/tables/facts.ts';
import { getSetting } from '../store/tables/settings.ts';
import { hasPassed } from '../store/tables/validity.ts';
import { batchOf } from './assess.ts';
import { breaksOwnCase } from './checks/broken-cases.ts';
import { rejectionOverruledBy } from './checks/rejected.ts';
import { flagsOn, inputOf, runChecks } from './checks/report.ts';
import { statusChange } from './ops/facts.ts';
import { rulesFor } from './ops/table.ts';

const NEVER_AUTOMATIC = ['secret', 'prompt_imitation'];

/** Whether an agent's changes wait for a person. If one must wait, they all do. */
export function mustWait(store: Store, changes: readonly Change[]): boolean {
  const policy = getSetting(store, 'review.policy');
  const batch = batchOf(changes);
  const isHeld = (change: Change): boolean => {
    if (policy === 'strict' || asksForPin(change)) return true;
    if (policy === 'auto' || isCopy(change)) return isNeverAutomatic(store, change);
    return (
      !rulesFor(change).isLowRisk(store, change, batch) ||
      flagsOn(store, change).some((flag) => !isCorrection(change, flag) && !isRestatement(store, change, flag))
    );
  };
  if (changes.some(isHeld)) return true;
  return policy === 'balanced' && !changes.every(isCopy) && breaksOwnCase(store, changes);
}

/** A pin takes room in every prompt, which is the person's to give. */
function asksForPin(change: Change): boolean {
  return 'pinned' in change && change.pinned === true;
}

/** A stored fact's very words repeat nothing when they bring it dates, or put it in another's place. */
export function isRestatement(store: Store, change: Change, { code, fact_id }: Flag): boolean {
  if (code !== 'repeats_fact' || !isNewFact(change)) return false;
  const hasNews = change.op === 'replace_fact' || Boolean(change.valid_from || change.valid_until);
  return hasNews && statementForm(getFact(store, fact_id ?? '')?.content ?? '') === statementForm(change.content);
}

/** What a person tells their agent must work at once, even if it corrects something. */
function isCorrection(change: Change, { code }: Flag): boolean {
  return code === 'outdates_fact' && isConclusion(change);
}

function isConclusion(change: Change): change is ChangeOf<'add_fact'> {
  return change.op === 'add_fact' && change.basis === 'turn';
}

/** The change that ends the fact which a conclusion corrects. Only `balanced` lets the one apply and the other wait. */
export function endOfCorrected(store: Store, change: Change): ChangeOf<'set_fact_status'> | undefined {
  if (!isConclusion(change) || getSetting(store, 'review.policy') !== 'balanced') return undefined;
  // What is over already takes the place of nothing that holds.
  if (hasPassed(store, change.valid_until)) return undefined;
  const id = flagsOn(store, change).find((flag) => isCorrection(change, flag))?.fact_id;
  const old = id === undefined ? undefined : getFact(store, id);
  return old && { ...statusChange(old, 'superseded'), successor_id: change.fact_id };
}

/** Whether an answer with nothing to review may still mark its messages as read, so that they are never offered again. */
export function mayMarkAsRead(store: Store): boolean {
  return getSetting(store, 'review.policy') !== 'strict';
}

function isNeverAutomatic(store: Store, change: Change): boolean {
  const isUnsafe = runChecks(store, inputOf(store, change), 'input').some(({ code }) => NEVER_AUTOMATIC.includes(code));
  return isUnsafe || rejectionOverruledBy(store, change) !== undefined;
}

/** Hermes has already acted on its own files and its subagents' results, so holding their copies protects nothing. */
function isCopy(change: Change): boolean {
  return 'basis' in change && (change.basis === 'mirror' || change.basis === 'episode');
}
