import { cpSync, existsSync, readdirSync, readFileSync, readlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { searchStore } from '../../browse/search.ts';
import { embedAll } from '../../recall/meaning/embedder.ts';
import { changeSettings } from '../../review/settings.ts';
import { modelProcessesOf } from '../../testing/built-in/model-processes.ts';
import { Desk } from '../../testing/desk.ts';
import { realModelFolder } from '../../testing/real-model.ts';
import { embed, lastFailureOf } from '../embeddings.ts';
import { similarity } from '../vectors.ts';
import { StillLoading } from './runner.ts';

const PATIENT = { timeoutMs: 50_000 };
const LONG = Array.from({ length: 200 }, (_, n) => `Filler number ${n}`);

let folder = '';
beforeAll(async () => {
  folder = await realModelFolder();
}, 600_000);

/** A copy has a process of its own, which has not started yet. */
function setUp(which: 'shared' | 'copy' = 'shared') {
  const desk = new Desk();
  const endpoint = { url: 'local', model: which === 'copy' ? join(dirname(desk.path), 'model') : folder };
  if (which === 'copy') cpSync(folder, endpoint.model, { recursive: true });
  changeSettings(desk.store, { 'embeddings.url': endpoint.url, 'embeddings.model': endpoint.model });
  const earlier = modelProcessesOf(process.pid);
  return {
    desk,
    endpoint,
    vectorsOf: (texts: string[], patience: Parameters<typeof embed>[3] = PATIENT) =>
      embed(desk.store, endpoint, texts, patience),
    find: (q: string) => searchStore(desk.store, { q, in: 'facts', status: 'active', limit: 10 }),
    started: () => modelProcessesOf(process.pid).filter((pid) => !earlier.includes(pid)),
  };
}

/** Deadlines pass only when the test says so. */
function stopTheClock(): void {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
}

test('the built-in model finds a fact that shares no word with the query', async () => {
  const { desk, endpoint, find } = setUp();
  desk.fact('python', 'Likes Python more than JavaScript');
  desk.fact('newts', 'Keeps two newts');
  await embedAll(desk.store, endpoint);
  stopTheClock();
  expect(await find('programming preferences')).toMatchObject({
    items: [{ id: 'python' }],
    meaning: { used: true, note: null },
  });
});

test("a text's vector does not depend on its batch, and any text has one", async () => {
  const { vectorsOf } = setUp();
  const [alone] = await vectorsOf(['Keeps two newts']);
  const batch = await vectorsOf(['', '猫'.repeat(5_000), 'Keeps two newts', '\ud800\0 [SEP]']);
  expect(batch[2]).toEqual(alone);
  for (const vector of batch) expect([vector.length, similarity(vector, vector)]).toEqual([384, expect.closeTo(1)]);
});

test('a query goes ahead of a batch, and a batch that is stopped is no failure', async () => {
  const { endpoint, vectorsOf } = setUp();
  const running = new AbortController();
  const batch = vectorsOf(LONG, { timeoutMs: 120_000, signal: running.signal });
  expect(await Promise.race([batch, vectorsOf(['a query'])])).toHaveLength(1);
  running.abort();
  await expect(batch).rejects.toThrow('aborted');
  expect(lastFailureOf(endpoint)).toBeNull();
});

test('a search that comes too early leaves the model loading, the next uses it, and a quiet minute ends it', async () => {
  const { endpoint, find, vectorsOf, started } = setUp('copy');
  stopTheClock();
  const early = find('newts');
  vi.advanceTimersByTime(1_500);
  expect((await early).meaning).toEqual({ used: false, note: expect.stringContaining(new StillLoading().message) });
  const loading = started();
  expect([loading.length, lastFailureOf(endpoint)]).toEqual([1, null]);

  expect((await find('newts')).meaning?.used).toBe(true);
  vi.advanceTimersByTime(59_000);
  await vectorsOf(['still in use']);
  vi.advanceTimersByTime(59_000);
  expect(started()).toEqual(loading);
  vi.advanceTimersByTime(1_000);
  vi.useRealTimers();
  await expect.poll(started, { timeout: 20_000 }).toEqual([]);
});

test('a process that is killed fails its requests, and the next request starts another', async () => {
  const { endpoint, vectorsOf, started } = setUp('copy');
  const batch = vectorsOf(LONG);
  for (const pid of started()) process.kill(pid, 'SIGKILL');
  await expect(batch).rejects.toThrow("model's process ended (SIGKILL)");
  expect([(await vectorsOf(['again'])).length, lastFailureOf(endpoint)]).toEqual([1, null]);
});

test('a folder whose model is not one says so', async () => {
  const { endpoint, vectorsOf } = setUp('copy');
  writeFileSync(join(endpoint.model, 'onnx/model_quantized.onnx'), 'not a model');
  await expect(vectorsOf(['text'])).rejects.toThrow(/cannot run: .*Mend that folder/s);
});

test.runIf(existsSync('/proc/self/fd'))('embedding opens no socket, besides the channel to its parent', async () => {
  const { desk, vectorsOf, started } = setUp('copy');
  // WebAssembly reaches the network only through Node, whose every connection and look-up is such a resource.
  const [spy, log] = [`${desk.path}.cjs`, `${desk.path}.log`];
  writeFileSync(
    spy,
    `const init = (_, type) => require('fs').appendFileSync(${JSON.stringify(log)}, type + '\\n');
     require('async_hooks').createHook({ init }).enable();`,
  );
  vi.stubEnv('NODE_OPTIONS', `--require ${JSON.stringify(spy)}`);
  const fetching = vi.spyOn(globalThis, 'fetch');
  onTestFinished(() => void vi.unstubAllEnvs().restoreAllMocks());
  await vectorsOf(['Nothing of this leaves the machine']);

  expect(readFileSync(log, 'utf8')).toContain('PROMISE');
  expect(readFileSync(log, 'utf8')).not.toMatch(/TCP|UDP|TLS|CONNECTWRAP|GETADDRINFO|QUERYWRAP|PROCESSWRAP/);
  const open = `/proc/${started()[0]}/fd`;
  expect(readdirSync(open).filter((fd) => readlinkSync(join(open, fd)).startsWith('socket:'))).toEqual(['3']);
  expect(fetching).not.toHaveBeenCalled();
});
