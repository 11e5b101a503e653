import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { NoAnswer, openStream, request, TooLate } from './request.ts';

const AMPLE_MS = 60_000;

async function serving(listener: RequestListener): Promise<string> {
  const server = createServer(listener);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

test('a body is posted as JSON with the key, and a request without either is a plain GET', async () => {
  const url = await serving((incoming, response) => {
    const { authorization, 'content-type': type } = incoming.headers;
    void text(incoming).then((body) =>
      response.end(JSON.stringify({ method: incoming.method, authorization, type, body })),
    );
  });
  expect((await request({ url, body: { n: 1 }, key: 'zq' }, AMPLE_MS)).json).toEqual({
    method: 'POST',
    authorization: 'Bearer zq',
    type: 'application/json',
    body: '{"n":1}',
  });
  expect((await request({ url }, AMPLE_MS)).json).toEqual({ method: 'GET', body: '' });
});

test('a redirect is given to the caller, and not followed', async () => {
  const paths: unknown[] = [];
  const url = await serving((incoming, response) => {
    paths.push(incoming.url);
    response.writeHead(307, { location: '/moved' }).end('Moved');
  });
  const { response, json } = await request({ url }, AMPLE_MS);
  expect([response.status, json, paths]).toEqual([307, undefined, ['/']]);
});

test.each<[string, RequestListener]>([
  ['never begins', () => {}],
  ['never ends', (_, response) => response.write('{')],
])('a reply that %s is too late', async (_, listener) => {
  const url = await serving(listener);
  await expect(request({ url, signal: new AbortController().signal }, 100)).rejects.toThrow(TooLate);
});

test.each<[string, RequestListener]>([
  ['before the reply', (_, response) => response.destroy()],
  ['within the reply', (_, response) => response.write('{', () => response.destroy())],
])('a connection that breaks %s is no answer, and says why', async (_, listener) => {
  const failed = request({ url: await serving(listener) }, AMPLE_MS);
  await expect(failed).rejects.toThrow(NoAnswer);
  await expect(failed).rejects.toThrow(/other side closed|ECONNRESET/);
});

test('a key that cannot be sent is not repeated in the failure', async () => {
  const url = await serving((_, response) => response.end());
  await expect(request({ url, key: 'zq\n81' }, AMPLE_MS)).rejects.toThrow('Bearer [key]');
});

test('a request ends when its caller stops it', async () => {
  const wanted = new AbortController();
  const url = await serving(() => wanted.abort());
  await expect(request({ url, signal: wanted.signal }, AMPLE_MS)).rejects.toThrow(NoAnswer);
});

test('a stream is read before it ends, and can be stopped midway', async () => {
  const wanted = new AbortController();
  const url = await serving((_, response) => response.write('first'));
  const { body } = await openStream({ url, signal: wanted.signal });
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  expect((await reader?.read())?.value).toBe('first');
  wanted.abort();
  await expect(reader?.read()).rejects.toThrow('aborted');
});
