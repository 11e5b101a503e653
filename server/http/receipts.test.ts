import Fastify from 'fastify';
import { expect, test } from 'vitest';
import { WRITE_ID_HEADER } from '../../shared/routes/receipts.ts';
import { routes } from '../../shared/routes/table.ts';
import { keepReceipts, receiptFor } from './receipts.ts';

test('a named write runs once, even if it is repeated while it runs, and forgetting takes its reply away', async () => {
  const app = Fastify();
  keepReceipts(app);
  let runs = 0;
  app.post('/write', async () => {
    await new Promise(setImmediate);
    return { run: ++runs };
  });
  app.post(routes.forget.path, () => ({}));
  const send = async (url: string, id: string): Promise<unknown> =>
    (await app.inject({ method: 'POST', url, headers: { [WRITE_ID_HEADER]: id } })).json();

  expect(await Promise.all([send('/write', 'a'), send('/write', 'a')])).toEqual([{ run: 1 }, { run: 1 }]);
  expect(await receiptFor('a', 0)).toEqual({ status: 200, body: '{"run":1}' });
  await send(routes.forget.path, 'b');
  expect((await receiptFor('a', 60_000)).body).toContain('no longer knows');
  expect((await receiptFor('b', 60_000)).status).toBe(200);
});
