import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { DEFAULT_MODEL } from '../../../shared/schemas/meaning.ts';
import { viewSettings } from '../../browse/overview.ts';
import { changeSettings } from '../../review/settings.ts';
import { cacheVector } from '../../store/indexes/vectors.ts';
import { startHubServer } from '../../testing/built-in/hub-server.ts';
import { runCommand } from '../../testing/command.ts';
import { Desk } from '../../testing/desk.ts';
import { realModelFolder } from '../../testing/real-model.ts';
import { endpointOf } from '../embeddings.ts';
import { downloadFiles } from './hub.ts';
import { filesOf } from './model-files.ts';
import { modelToSetUp } from './set-up.ts';
import { startSetUp, viewBuiltIn } from './set-up-job.ts';

const OLLAMA = 'http://127.0.0.1:11434/v1';

beforeAll(realModelFolder, 600_000);

async function setUp(settings: { url?: string; model?: string } = {}) {
  const hub = await startHubServer();
  const desk = new Desk();
  const cache = join(dirname(desk.path), 'cache');
  vi.stubEnv('HF_ENDPOINT', `${hub.url}/`).stubEnv('XDG_CACHE_HOME', cache);
  onTestFinished(() => {
    hub.close();
    vi.unstubAllEnvs();
  });
  desk.fact('python', 'Likes Python more than JavaScript');
  changeSettings(desk.store, { 'embeddings.url': settings.url ?? '', 'embeddings.model': settings.model ?? '' });
  return {
    hub,
    desk,
    cache,
    run: (...args: string[]) => runCommand(desk.path, ...args),
    files: () =>
      (existsSync(cache) ? readdirSync(cache, { recursive: true, withFileTypes: true }) : [])
        .filter((entry) => entry.isFile())
        .map(({ name }) => name)
        .sort(),
  };
}

test('embed --local downloads the model once, in place of an endpoint, and embeds', async () => {
  const { hub, desk, run, files } = await setUp({ url: OLLAMA, model: 'jina/jina-embeddings-v2-base-en' });
  expect(await run('embed', '--local')).toMatchObject({ code: 0, stdout: expect.stringContaining('1 of 1 facts') });
  expect(endpointOf(desk.store)).toEqual({ url: 'local', model: DEFAULT_MODEL });
  expect(files()).toEqual(['model_quantized.onnx', 'tokenizer.json', 'tokenizer_config.json']);
  expect([(await run('embed', '--local')).code, hub.requests.length]).toEqual([0, 3]);
});

test("an endpoint's model is never taken for a hub name, and one that was named for the hub is", async () => {
  const { desk } = await setUp();
  const chosen = (url: string, model: string): string => {
    changeSettings(desk.store, { 'embeddings.url': url, 'embeddings.model': model });
    return modelToSetUp(desk.store);
  };
  cacheVector(desk.store, 'jina/used-before', 'key', new Float32Array([1]));
  for (const model of ['all-minilm', 'jina/small:latest', 'hf.co/jina/small', '/models/small.gguf'])
    expect([chosen('', model), chosen('local', model)], model).toEqual([DEFAULT_MODEL, DEFAULT_MODEL]);
  expect([chosen(OLLAMA, 'jina/small'), chosen('', 'jina/used-before')]).toEqual([DEFAULT_MODEL, DEFAULT_MODEL]);
  expect([chosen('local', 'Xenova/other'), chosen('', 'Xenova/other')]).toEqual(['Xenova/other', 'Xenova/other']);
  expect(viewBuiltIn(desk.store).model).toBe(DEFAULT_MODEL);
});

test('a folder is used where it is, by its full path, and nothing is downloaded', async () => {
  const folder = await realModelFolder();
  const { hub, desk, run } = await setUp({ model: `./${relative('.', folder)}` });
  expect((await run('embed', '--local')).code).toBe(0);
  expect([endpointOf(desk.store)?.model, hub.requests]).toEqual([folder, []]);
});

test.each([
  ['is cut off', 'cut', '', 'was cut off'],
  ['is corrupt', 'corrupt', '', 'does not match its checksum'],
  ['is too long', 'longer', '', 'does not match its checksum'],
  ['is refused', 403, '', 'answered 403'],
  ['is redirected for ever', 'loop', '', 'answered 302'],
  ['finds no hub', 'offline', '', 'Check the connection'],
  ['of another model is corrupt', 'corrupt', 'some/other', 'does not match its checksum'],
  ['of another model is not there', 404, 'some/other', 'name a public model'],
  ['is no model', 'other', 'some/other', 'does not run here'],
] as const)('a download that %s says so, and changes nothing', async (_, fault, model, said) => {
  const { hub, desk, run, files } = await setUp({ model });
  if (fault === 'offline') hub.close();
  else hub.fault = fault;
  const before = viewSettings(desk.store).settings;
  expect(await run('embed', '--local')).toMatchObject({ code: 1, stderr: expect.stringContaining(said) });
  expect([viewSettings(desk.store).settings, files()]).toEqual([before, []]);
});

test('a download that stalls is given up', async () => {
  const { hub, files } = await setUp();
  hub.fault = 'hold';
  const stalled = downloadFiles(DEFAULT_MODEL, [filesOf(DEFAULT_MODEL).weights], { stallMs: 200 });
  await expect(stalled).rejects.toThrow('sent nothing for 0.2 s');
  expect(files()).toEqual([]);
});

test('a cache folder that cannot be written, and a hub address with a password, are named', async () => {
  const { hub, cache, run } = await setUp();
  writeFileSync(cache, '');
  expect((await run('embed', '--local')).stderr).toMatch(/cannot be written to .*XDG_CACHE_HOME/);
  vi.stubEnv('HF_ENDPOINT', hub.url.replace('//', '//me:pw81@'));
  const { stderr } = await run('embed', '--local');
  expect([stderr.includes('HF_ENDPOINT is not'), stderr.includes('pw81')]).toEqual([true, false]);
});

test('files that are missing or damaged are named everywhere, and fetched only when asked for', async () => {
  const { hub, desk, run } = await setUp({ url: 'local' });
  async function expectAdvice(cause: string): Promise<void> {
    const advice = new RegExp(`${cause}.*memdesk embed --local`, 's');
    expect((await run('embed')).stderr).toMatch(advice);
    expect((await run('doctor', '--fix')).stdout).toMatch(advice);
    expect(viewSettings(desk.store).embedding_failure).toMatch(advice);
  }
  await expectAdvice('is missing');
  expect((await run('search', 'python')).stderr).toMatch(/keywords alone.*is missing.*memdesk embed --local/);
  expect(hub.requests).toEqual([]);

  const files = filesOf(DEFAULT_MODEL);
  await downloadFiles(DEFAULT_MODEL, Object.values(files));
  writeFileSync(files.weights.path, readFileSync(files.weights.path).fill(7, 9_000_000, 9_000_008));
  await expectAdvice('is damaged');
  expect((await run('embed', '--local')).code).toBe(0);
  expect(hub.requests.slice(3)).toEqual([`${DEFAULT_MODEL}/${files.weights.name}`]);
  expect(viewSettings(desk.store).embedding_failure).toBeNull();
});

test("an endpoint that is chosen during the dashboard's download stays chosen", async () => {
  const { hub, desk } = await setUp();
  hub.fault = 'hold';
  startSetUp(desk.store);
  await expect.poll(() => viewBuiltIn(desk.store).downloaded?.bytes, { timeout: 30_000 }).toBeGreaterThan(1e6);
  changeSettings(desk.store, { 'embeddings.url': OLLAMA, 'embeddings.model': 'all-minilm' });
  hub.release();
  await expect
    .poll(() => viewBuiltIn(desk.store), { timeout: 30_000 })
    .toMatchObject({ setting_up: false, error: null });
  expect(endpointOf(desk.store)?.url).toBe(OLLAMA);
});
