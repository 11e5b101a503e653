import { utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { DAY_MS, toTimestamp } from '../../shared/time.ts';
import { Desk } from '../testing/desk.ts';
import { backUp, backupsOf } from './safekeeping/backup.ts';
import { dropClaimsAhead, liveClaims, saveClaim } from './tables/claims.ts';
import { setSetting } from './tables/settings.ts';

const MINUTE_MS = 60_000;

function claimAhead(desk: Desk, aheadMs: number): void {
  const at = (ms: number): string => toTimestamp(new Date(desk.time.getTime() + aheadMs + ms));
  const claim = { id: 'c', topic: 'parser', repo_id: '', agent_id: 'sage', holder_id: 'gone' };
  saveClaim(desk.store, { ...claim, claimed_at: at(0), lapses_at: at(30 * MINUTE_MS) });
}

test.each([365 * DAY_MS, 60 * MINUTE_MS, 10 * MINUTE_MS])(
  'a claim made with the clock %i ms ahead does not hold, now or when that time comes',
  (aheadMs) => {
    const desk = new Desk();
    claimAhead(desk, aheadMs);
    expect(liveClaims(desk.store)).toEqual([]);
    dropClaimsAhead(desk.store);
    desk.time = new Date(desk.time.getTime() + aheadMs);
    expect(liveClaims(desk.store)).toEqual([]);
  },
);

test('a claim survives a correction of the clock by a few seconds', () => {
  const desk = new Desk();
  claimAhead(desk, 5_000);
  dropClaimsAhead(desk.store);
  expect(liveClaims(desk.store)).toHaveLength(1);
});

test('a backup dated ahead of the clock neither pushes a new one out nor is pruned', async () => {
  const desk = new Desk();
  setSetting(desk.store, 'backups.keep', 1);
  const ahead = await backUp(desk.store.db, desk.path, 'before-import');
  const nextYear = new Date(Date.now() + 365 * DAY_MS);
  utimesSync(ahead, nextYear, nextYear);
  const fresh = await backUp(desk.store.db, desk.path, 'before-import');
  expect(backupsOf(desk.path).map(({ path }) => path)).toEqual([fresh, ahead]);
});
