import { describe, expect, onTestFinished, test } from 'vitest';
import { PATCH_TYPES, packetSchemaName } from '../../shared/patch-types.ts';
import { routes } from '../../shared/routes/table.ts';
import { errorReplySchema } from '../../shared/schemas/errors.ts';
import { historyEntrySchema } from '../../shared/schemas/history.ts';
import { arrivalSchema, proposalSchema } from '../../shared/schemas/proposals.ts';
import { statusSchema } from '../../shared/schemas/status.ts';
import { openForReading } from '../store/connection/open.ts';
import { apiOf } from '../testing/api.ts';
import { Desk, PAIR, patch } from '../testing/desk.ts';

const ROWS = patch('consolidation', { new_facts: [{ content: 'Rows' }, { content: 'Sails' }] });
const EVERY_ROUTE = Object.values(routes).map(({ method, path }) => [method, path.replace(/:\w+/g, 'x')] as const);

test('a patch is proposed, edited, approved and undone, with replies that fit their schemas', async () => {
  const desk = new Desk();
  const call = await apiOf(desk.store);
  const created = await call('POST', '/api/proposals', ROWS);
  const { id } = arrivalSchema.parse(created.json());
  expect([created.statusCode, (await call('POST', '/api/proposals', ROWS)).statusCode]).toEqual([201, 200]);

  const edited = proposalSchema.parse(
    (await call('PATCH', `/api/proposals/${id}/changes/c2`, { decision: 'reject' })).json(),
  );
  expect((await call('POST', `/api/proposals/${id}/approve`, { revision: 1 })).statusCode).toBe(409);
  const applied = proposalSchema.parse(
    (await call('POST', `/api/proposals/${id}/approve`, { revision: edited.revision })).json(),
  );
  expect((await call('GET', '/api/context?peer=telegram:1&observer=sage')).json()).toMatchObject({
    text: edited.context?.[0]?.after,
  });
  expect((await call('POST', `/api/proposals/${id}/reject`)).statusCode).toBe(409);
  expect((await call('GET', '/api/proposals?status=decided')).json()).toMatchObject({
    items: [{ id, status: 'applied' }],
    total: 1,
    next: null,
  });

  const undone = historyEntrySchema.parse((await call('POST', `/api/history/${applied.history_id}/undo`)).json());
  expect([undone.undoes, desk.facts()]).toEqual([applied.history_id, []]);
});

test.each(PATCH_TYPES)('the %s packet is served', async (type) => {
  const desk = new Desk();
  desk.say('ada', 'Hello');
  const reply = await (await apiOf(desk.store))('GET', `/api/packets/${type}?peer=ada&observer=sage&session=chat`);
  expect(reply.json()).toMatchObject({ schema: packetSchemaName(type), pending: [], rejected: [] });
});

test("the status version moves with another process's write, and only then", async () => {
  const desk = new Desk();
  const call = await apiOf(desk.store);
  const version = async (): Promise<number> => statusSchema.parse((await call('GET', '/api/status')).json()).version;
  const first = await version();
  expect(await version()).toBe(first);
  desk.say('ada', 'Hello');
  expect(await version()).not.toBe(first);
});

test('a write waits for another process without holding up reads', async () => {
  const desk = new Desk();
  const { id } = desk.propose(ROWS);
  const call = await apiOf(desk.store);
  desk.other.exec('BEGIN IMMEDIATE');
  const write = call('PATCH', `/api/proposals/${id}/changes`, { decisions: { c1: 'reject', c2: 'reject' } });
  for (let reads = 0; reads < 5; reads += 1) expect((await call('GET', '/api/status')).statusCode).toBe(200);
  desk.other.exec('COMMIT');
  expect((await write).json()).toMatchObject({ revision: 2, accepted_count: 0 });
});

test('the OpenAPI description has every route', async () => {
  const { paths } = (await (await apiOf(new Desk().store))('GET', '/api/openapi.json')).json<{
    paths: Record<string, object>;
  }>();
  for (const [name, { method, path }] of Object.entries(routes)) {
    expect(paths[path.replace(/:(\w+)/g, '{$1}')]).toHaveProperty([method.toLowerCase(), 'operationId'], name);
  }
});

test.each([
  ['POST', '/api/proposals', '{"schema": ', 422, 'ends too early'],
  ['POST', '/api/proposals', JSON.stringify({ ...PAIR, card_replace: ['A'] }), 422, '?type='],
  ['POST', '/api/proposals', ' '.repeat(5 * 1024 * 1024 + 1), 413, '5 MB'],
  ['POST', '/api/proposals/p1/approve', '{}', 422, 'body.revision is required'],
  ['GET', '/api/proposals/p9', undefined, 404, 'no proposal "p9"'],
  ['GET', '/api/proposals?limit=many', undefined, 422, 'query.limit must be a number'],
  ['GET', '/api/history?cursor=junk', undefined, 422, 'cursor'],
  ['GET', '/api/context?peer=adda&observer=sage', undefined, 404, 'Did you mean "ada"?'],
  ['GET', '/api/packets/card-review?observer=sage', undefined, 422, 'peer is required'],
  ['GET', '/api/nothing', undefined, 404, 'openapi.json'],
  ['GET', '/api/proposals/%E0', undefined, 422, 'not valid'],
] as const)('a bad request gets an error that names its cause: %s %s', async (method, url, body, status, cause) => {
  const reply = await (await apiOf(new Desk().store))(method, url, body, { 'content-type': 'application/json' });
  expect(errorReplySchema.parse(reply.json()).error.message).toContain(cause);
  expect(reply.statusCode).toBe(status);
});

describe('no one but the person gets in', () => {
  test('every route needs the token, however its path is spelled', async () => {
    const call = await apiOf(new Desk().store);
    for (const [method, path] of [...EVERY_ROUTE, ['GET', '/api/openapi.json'], ['GET', '/%61pi/status']] as const) {
      for (const authorization of ['', 'Bearer wrong']) {
        expect((await call(method, path, undefined, { authorization })).statusCode, path).toBe(401);
      }
    }
  });

  test('another origin or host is refused even with the token, and granted nothing', async () => {
    const desk = new Desk();
    const { id } = desk.propose(ROWS);
    const call = await apiOf(desk.store);
    const strangers: Record<string, string>[] = [
      { origin: 'https://other.invalid' },
      { origin: 'http://127.0.0.1:1' },
      { origin: 'null' },
      { host: 'other.invalid' },
      { host: '127.0.0.1.other.invalid' },
    ];
    for (const headers of strangers) {
      const reply = await call('POST', `/api/proposals/${id}/approve`, { revision: 1 }, headers);
      expect(reply.statusCode).toBe(403);
      expect(reply.headers).not.toHaveProperty('access-control-allow-origin');
      expect(reply.headers['content-security-policy']).toContain("default-src 'self'");
    }
    expect(desk.queue()).toEqual([id]);
  });

  test('a read-only server refuses every write, and says why there is no preview', async () => {
    const desk = new Desk();
    const { id } = desk.propose(ROWS);
    const store = openForReading(desk.path);
    onTestFinished(() => store.close());
    const call = await apiOf(store);
    for (const [method, path] of EVERY_ROUTE.filter(([method]) => method !== 'GET')) {
      expect((await call(method, path, {})).statusCode, path).toBe(403);
    }
    expect((await call('GET', `/api/proposals/${id}`)).json()).toMatchObject({
      context: null,
      context_unavailable: 'read_only',
    });
  });
});
