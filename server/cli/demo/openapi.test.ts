import { join } from 'node:path';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { expect, onTestFinished, test } from 'vitest';
import { openForWriting } from '../../store/connection/open.ts';
import { apiOf } from '../../testing/api.ts';
import { patch, scratchFolder } from '../../testing/desk.ts';
import { buildDemo } from './build-demo.ts';

type Responses = Record<string, { content: Record<string, { schema: object }> }>;
type Api = { paths: Record<string, Record<string, { responses: Responses }>> };
type Row = { id: string; revision: number; subject_peer_id: string; observer_peer_id: string };

test("the demo's replies are valid by the OpenAPI description", async () => {
  const path = join(scratchFolder(), 'demo.sqlite');
  buildDemo(path);
  const store = await openForWriting(path);
  onTestFinished(() => store.close());
  const call = await apiOf(store);
  const api = (await call('GET', '/api/openapi.json')).json<Api>();
  const ajv = new Ajv2020({ strict: false, validateFormats: false, code: { optimize: false } });
  const checked = new Set<string>();
  const check = async (method: 'GET' | 'POST', route: string, url = route, body?: object) => {
    const reply = await call(method, url, body);
    const { responses } = api.paths[route][method.toLowerCase()];
    const validate = ajv.compile((responses[reply.statusCode] ?? responses.default).content['application/json'].schema);
    expect(validate(reply.json()) ? [] : validate.errors?.slice(0, 3), `${method} ${url}`).toEqual([]);
    if (reply.statusCode < 300) checked.add(`${method} ${route}`);
    return reply.json<Row & { items: Row[] }>();
  };

  const lists = Object.keys(api.paths).filter((route) => api.paths[route].get && !/\{|imports/.test(route));
  for (const route of lists) {
    const { items } = await check('GET', route);
    const single = `${route}/{id}`;
    if (!api.paths[single]?.get) continue;
    for (const { id } of items.slice(0, 8)) await check('GET', single, `${route}/${encodeURIComponent(id)}`);
  }
  const [{ subject_peer_id, observer_peer_id }] = (await check('GET', '/api/facts')).items;
  const body = patch('consolidation', {
    subject_peer_id,
    observer_peer_id,
    new_facts: [{ content: 'Owns a theremin' }],
  });
  const { id, revision } = await check('POST', '/api/proposals', '/api/proposals', body);
  await check('POST', '/api/proposals/{id}/approve', `/api/proposals/${id}/approve`, { revision });

  expect([...checked]).toEqual(
    expect.arrayContaining([
      'GET /api/proposals/{id}',
      'GET /api/history/{id}',
      'POST /api/proposals',
      'POST /api/proposals/{id}/approve',
    ]),
  );
});
