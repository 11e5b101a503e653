import { MemdeskError } from '../../../../shared/errors.ts';
import type { Reminder } from '../../../../shared/routes/remote.ts';
import { isWithin, parseTimestamp } from '../../../../shared/time.ts';
import type { Store } from '../../../store/store.ts';
import { targetOf } from './chat.ts';
import { routeOf } from './job.ts';
import { type Attempt, lastAttempt } from './schedule.ts';
import { SEND_MS, trialCommand } from './send.ts';

function outcomeOf(store: Store, { at, failure }: Attempt): Reminder['last'] {
  if (failure === null) return { at, outcome: 'sent', failure };
  if (failure !== undefined) return { at, outcome: 'failed', failure };
  if (isWithin(SEND_MS, parseTimestamp(at).getTime(), parseTimestamp(store.now()).getTime()))
    return { at, outcome: 'sending', failure: null };
  return {
    at,
    outcome: 'failed',
    failure: 'Memdesk stopped before Hermes answered, so the message may not have arrived.',
  };
}

export function viewReminder(store: Store): Reminder {
  const route = routeOf(store);
  const attempt = lastAttempt(store);
  const last = attempt ? outcomeOf(store, attempt) : null;
  return route instanceof MemdeskError
    ? { to: null, trial_command: null, obstacle: route.message, last }
    : { to: targetOf(route.chat), trial_command: trialCommand(route), obstacle: null, last };
}
