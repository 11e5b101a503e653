import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import type { Route } from '../../shared/routes/route.ts';
import { routes } from '../../shared/routes/table.ts';
import { isObject } from '../../shared/text/read-json.ts';
import { apiOf } from '../testing/api.ts';
import type { Desk } from '../testing/desk.ts';
import { startHonchoServer } from '../testing/honcho-server.ts';
import { JUNK_TIMEOUT, junkBytes, junkText, junkValue, mutated, runs } from '../testing/junk.ts';
import { IDENTITY_MAP, scratchHome, WORKSPACE } from '../testing/junk-imports.ts';
import { furnishedDesk, plausible } from '../testing/plausible.ts';

/** Routes that take an address or a path, which is never generated, and the one that downloads. */
const OWN_PLACES_ONLY = ['startImport', 'deleteBackups', 'restoreBackup', 'setUpBuiltInModel'];
const PLACE = /"(\w+_)?(url|paths?|home|dir|file)"/;

const TABLES: Record<string, string> = {
  proposals: 'desk_proposals',
  history: 'desk_history',
  questions: 'desk_questions',
  peers: 'peers',
  facts: 'facts',
  sessions: 'sessions',
  messages: 'messages',
};

const asText = (value: unknown): string =>
  Buffer.from(typeof value === 'string' ? value : JSON.stringify(value)).toString();

function paths(desk: Desk, { path, params }: Route): fc.Arbitrary<string> {
  const table = TABLES[path.split('/')[2] ?? ''];
  const ids = table ? desk.store.column<string>(`SELECT CAST(id AS TEXT) FROM ${table}`) : ['tea'];
  const real = fc.record({
    id: fc.constantFrom(...ids),
    change: fc.constantFrom(...desk.view('p1').changes.map(({ id }) => id)),
  });
  const valid = params
    ? fc.tuple(plausible(params), real).map((parts): object => Object.assign({}, ...parts) as object)
    : real;
  return fc
    .tuple(valid, fc.oneof({ weight: 3, arbitrary: fc.constant(undefined) }, junkText))
    .map(([values, junk]) =>
      path.replace(/:(\w+)/g, (_, key: string) => encodeURIComponent(asText(junk ?? Reflect.get(values, key)))),
    );
}

function queries({ query }: Route): fc.Arbitrary<string> {
  if (!query) return fc.constant('');
  return fc.oneof(plausible(query), mutated(plausible(query))).map((values) => {
    const given = Object.entries(isObject(values) ? values : {}).filter(([, value]) => value !== undefined);
    return new URLSearchParams(
      given.flatMap(([key, value]) => [value].flat().map((one): [string, string] => [key, asText(one)])),
    ).toString();
  });
}

function bodies({ body }: Route): fc.Arbitrary<string | Buffer | undefined> {
  if (!body) return fc.constant(undefined);
  const json = fc
    .oneof(plausible(body), mutated(plausible(body)), mutated(plausible(body)), junkValue)
    .map((value) => JSON.stringify(value));
  return fc.oneof({ weight: 6, arbitrary: json }, junkBytes(json));
}

const generated = Object.entries<Route>(routes).filter(([name]) => !OWN_PLACES_ONLY.includes(name));

test.for(generated)('%s answers junk without a fault of its own', JUNK_TIMEOUT, async ([, route]) => {
  scratchHome();
  const desk = furnishedDesk();
  const call = await apiOf(desk.store);
  const inputs = [route.query, route.body].flatMap((schema) => schema?.toJSONSchema({ io: 'input' }) ?? []);
  expect(JSON.stringify(inputs), 'A route that takes a place belongs in OWN_PLACES_ONLY').not.toMatch(PLACE);
  await fc.assert(
    fc.asyncProperty(paths(desk, route), queries(route), bodies(route), async (path, query, body) => {
      const reply = await call(route.method, `${path}?${query}`, body, { 'content-type': 'application/json' });
      expect(reply.statusCode, reply.body).toBeLessThan(500);
    }),
    { ...runs(inputs.length > 0 || route.params ? 30 : 1), endOnFailure: true },
  );
  // What was let in must not break what shows it.
  for (const list of [
    'status',
    'proposals?status=all',
    'proposals/p1',
    'history',
    'facts',
    'peers',
    'questions',
    'golden-cases',
  ])
    expect((await call('GET', `/api/${list}`)).statusCode, list).toBe(200);
});

test('the routes that take a place answer junk in their other fields without a fault', JUNK_TIMEOUT, async () => {
  const home = scratchHome();
  const honcho = await startHonchoServer(WORKSPACE, { unchecked: true });
  onTestFinished(() => honcho.close());
  const call = await apiOf(furnishedDesk().store);
  const latest = async () =>
    (await call('GET', '/api/imports/latest')).json<{
      job: { running: boolean; error: { code: string } | null } | null;
    }>().job;
  const options = fc.constant({ workspace: 'hermes', api_key: 'key', identity_map: IDENTITY_MAP });
  await fc.assert(
    fc.asyncProperty(mutated(options), junkText, async (junk, name) => {
      const source = { ...(isObject(junk) && junk), kind: 'honcho-api', base_url: honcho.baseUrl };
      expect((await call('POST', '/api/imports', { mode: 'dry-run', source })).statusCode).toBeLessThan(500);
      await expect.poll(async () => (await latest())?.running, { interval: 5, timeout: 30_000 }).not.toBe(true);
      expect((await latest())?.error?.code).not.toBe('internal');
      const paths = [`${home}/x${name.replace(/[\\/]/g, '')}`];
      expect((await call('POST', '/api/backups/delete', { paths })).statusCode).toBeLessThan(500);
    }),
    { ...runs(20), endOnFailure: true },
  );
});
