import { dayOf, startOf } from '../../../shared/dates.ts';
import { FINDING_KINDS } from '../../../shared/findings/kinds.ts';
import { HANDFUL, type Health, type Today } from '../../../shared/findings/schemas.ts';
import { toTimestamp } from '../../../shared/time.ts';
import { countFindings, entriesVia, findingsToJudge, type StoredFinding } from '../../store/findings/findings.ts';
import { countUnexamined } from '../../store/findings/scan-queue.ts';
import type { Store } from '../../store/store.ts';
import { countRows } from '../../store/tables/counts.ts';
import { zoneOf } from '../../store/tables/validity.ts';
import { type Actor, REVIEWER } from '../draft.ts';
import { progress } from '../progress.ts';
import { opened } from './findings.ts';

/** The person, deciding a finding. History counts the day's decisions by it. */
export const IN_HEALTH: Actor = { ...REVIEWER, via: 'health' };
export const IN_BULK: Actor = { ...REVIEWER, via: 'health, in bulk' };

function sinceMidnight(store: Store, ...actors: Actor[]): Today['decided'] {
  const zone = zoneOf(store);
  const midnight = toTimestamp(new Date(startOf(zone, dayOf(zone, store.now()) ?? '')));
  return entriesVia(
    store,
    actors.map(({ via }) => via),
    midnight,
  );
}

export function decidedToday(store: Store): Today['decided'] {
  return sinceMidnight(store, IN_HEALTH, IN_BULK);
}

/** What is left of the day's handful. A secret does not wait for another day. */
export function leftToday(store: Store): StoredFinding[] {
  const left = HANDFUL - sinceMidnight(store, IN_HEALTH).length;
  // Until the scan has caught up, one that was just decided must not take the place of the day's last.
  const isCurrent = countUnexamined(store) === 0;
  const open = findingsToJudge(store, 2 * HANDFUL).filter((stored) => isCurrent || opened(store, stored));
  return open.slice(0, HANDFUL).filter(({ kind }, place) => place < left || kind === 'secret');
}

export function healthOf(store: Store): Health {
  const { by_kind, safe } = countFindings(store);
  const backlog = countUnexamined(store);
  return {
    total: FINDING_KINDS.reduce((sum, kind) => sum + (kind === 'unused' ? 0 : by_kind[kind]), 0),
    by_kind,
    safe,
    today: leftToday(store).length + Object.values(safe).filter((count) => count > 0).length,
    scanning: backlog > 0,
    examined: progress(countRows(store).facts, backlog),
  };
}
