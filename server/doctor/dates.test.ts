import { expect, test } from 'vitest';
import { readBundle } from '../importers/bundle/read.ts';
import { bundleLines } from '../importers/bundle/write.ts';
import { setSetting } from '../store/tables/settings.ts';
import { countUses } from '../store/tables/uses.ts';
import { apiOf } from '../testing/api.ts';
import { Desk } from '../testing/desk.ts';
import { redate, share } from '../testing/edits.ts';
import { type CheckResult, runDoctor } from './doctor.ts';

const ROME = 'Ada is in Rome';

function inRome(): Desk {
  const desk = new Desk();
  desk.store.write(() => setSetting(desk.store, 'time.zone', 'Europe/Rome'));
  redate(desk, desk.fact('rome', ROME), { valid_from: '2026-03-01', valid_until: '2026-03-14', pinned: true });
  desk.store.write(() => countUses(desk.store, ['rome']));
  return desk;
}

async function findings({ path }: Desk, fix = false): Promise<Pick<CheckResult, 'name' | 'status'>[]> {
  const { checks } = await runDoctor({ db: path, fix });
  return checks.flatMap(({ name, status, count }) => (count > 0 && name !== 'permissions' ? { name, status } : []));
}

async function expectEveryPage(desk: Desk, factCount: number): Promise<void> {
  const call = await apiOf(desk.store);
  const lists = [
    '',
    'sort=start',
    'sort=end',
    'phase=holds',
    'as_of=2026-03-05',
    'include_ended=true',
    'pinned=true',
    'since=2020-01-01',
  ];
  for (const url of [...lists.map((query) => `facts?${query}`), 'search?q=Rome', 'search?q=Rome&as_of=2026-03-05']) {
    const { statusCode, body } = await call('GET', `/api/${url}`);
    expect([statusCode, body.includes(ROME)], url).toEqual([200, factCount > 0]);
  }
  const ofFact = factCount > 0 ? ['facts/rome', 'peers/ada', 'context?peer=ada&observer=sage&query=Rome'] : [];
  for (const url of ['history', 'history/h1', 'peers', 'status', ...ofFact])
    expect((await call('GET', `/api/${url}`)).statusCode, url).toBe(200);
}

test('dates, pins and counts of use are no fault', async () => {
  expect(await findings(inRome())).toEqual([]);
});

test.for(['DELETE FROM facts', `DELETE FROM facts; DELETE FROM peer_aliases; DELETE FROM peers WHERE id = 'ada'`])(
  'nor are those that another program leaves behind, and they show nowhere: %s',
  async (sql) => {
    const desk = inRome();
    desk.other.exec(sql);
    expect(await findings(desk)).toEqual([]);
    await expectEveryPage(desk, 0);
  },
);

test.for([`'not a date'`, `''`, `'2026-02-30'`, `'2026-13-45 99:00:00'`, '20260314', `x'ff00'`, `'-0001-01-01'`])(
  'the damaged date %s counts as none on every page, until it is repaired',
  async (damage) => {
    const desk = inRome();
    share(desk, 'rome', 'global');
    desk.other.exec(`UPDATE desk_fact_dates SET date = ${damage}`);
    await expectEveryPage(desk, 1);
    expect(desk.context()).toContain(ROME);
    const bundle = bundleLines(desk.store, 'global').map((line) => JSON.stringify(line));
    expect(readBundle(bundle.join('\n')).facts.get('rome')).toMatchObject({ valid_from: null, valid_until: null });

    expect(await findings(desk)).toEqual([{ name: 'dates', status: 'fault' }]);
    expect(await findings(desk, true)).toEqual([{ name: 'dates', status: 'fixed' }]);
    expect(desk.rows().desk_fact_dates).toEqual([]);
    expect((await (await apiOf(desk.store))('GET', '/api/facts/rome')).statusCode).toBe(200);
  },
);
