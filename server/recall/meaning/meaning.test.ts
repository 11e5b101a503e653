import { readFileSync } from 'node:fs';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { forgetRequestSchema } from '../../../shared/schemas/forget.ts';
import { searchStore } from '../../browse/search.ts';
import { runInBackground, runToTheEnd } from '../../jobs/job.ts';
import { lastFailureOf } from '../../models/embeddings.ts';
import { OPERATOR } from '../../review/draft.ts';
import { forget } from '../../review/forget/forget.ts';
import { changeSettings } from '../../review/settings.ts';
import { Chat } from '../../testing/chat.ts';
import { runCommand } from '../../testing/command.ts';
import { Desk, failureOf, patch } from '../../testing/desk.ts';
import { startEmbeddingsServer } from '../../testing/embeddings-server.ts';
import { INDEXING, indexNextBatch } from '../search/indexer.ts';
import { embedAll, embeddedBy, embedding } from './embedder.ts';

const PYTHON = 'Likes Python more than JavaScript';

function rethrow(error: unknown): never {
  throw error;
}

async function setUp(fillers = 0) {
  const server = await startEmbeddingsServer();
  onTestFinished(() => server.close());
  const desk = new Desk();
  desk.fact('python', PYTHON, { created_at: '2025-01-01 00:00:00' });
  desk.fact('newts', 'Keeps two newts', { created_at: '2025-01-01 00:00:00' });
  desk.other.transaction(() => {
    for (let n = 0; n < fillers; n += 1) desk.fact(`f${n}`, `Filler ${n}`);
  })();
  const endpoint = { url: server.url, model: 'toy' };
  const chooseModel = (model: string): void => {
    endpoint.model = model;
    changeSettings(desk.store, { 'embeddings.url': server.url, 'embeddings.model': model });
  };
  chooseModel('toy');
  const find = (q: string, corpus: 'facts' | 'messages' = 'facts') =>
    searchStore(desk.store, { q, in: corpus, status: 'active', limit: 10 });
  return {
    server,
    desk,
    chooseModel,
    find,
    found: async (q: string) => (await find(q)).items.map(({ id }) => id),
    embed: (options?: { reset: boolean }) => embedAll(desk.store, endpoint, options),
    skipped: () => embeddedBy(desk.store, endpoint).skipped,
    progress: () => embeddedBy(desk.store, endpoint).facts,
  };
}

describe('a search by meaning', () => {
  test('finds a fact and a message that share no word with the query, and says how near they are', async () => {
    const { desk, embed, find } = await setUp(10);
    desk.say('ada', 'The cat is asleep');
    await embed();
    expect(await find('programming preferences')).toMatchObject({
      items: [{ id: 'python', similarity: expect.closeTo(0.92, 1), why: [{ signal: 'meaning' }] }],
      meaning: { used: true, note: null },
    });
    expect((await find('any pets?', 'messages')).items).toMatchObject([{ content: 'The cat is asleep' }]);
  });

  test('reaches the prompt, but not for small talk, and sends nothing of a turn that gets no memory', async () => {
    const { desk, server, embed } = await setUp(10);
    await embed();
    expect(await new Chat(desk).recall('Which programming language suits me?')).toContain(
      `retrieved memories\n- ${PYTHON}`,
    );
    expect(await new Chat(desk).recall('good morning')).not.toContain('retrieved');
    await new Chat(desk, { chat_type: 'group' }).recall('A private remark');
    expect(JSON.stringify(server.requests)).not.toContain('private remark');
  });

  test("gives no place to another agent's facts, however many are nearer", async () => {
    const { desk, embed } = await setUp();
    desk.peer('echo', 'Echo', 'ai');
    desk.other.transaction(() => {
      for (let n = 0; n < 1_000; n += 1) desk.fact(`e${n}`, 'Programming habit', { observer_peer_id: 'echo' });
    })();
    desk.say('echo', 'Programming habit', { session: 'theirs' });
    await embed();
    const chat = new Chat(desk, { platform: 'cli', user_id: null, user_peer: 'ada' });
    const args = { query: 'coding preference' };
    expect(await chat.tool('memory_search', args)).toMatchObject({
      results: [{ id: 'python', similarity: expect.any(Number) }],
    });
    expect(await chat.tool('memory_search_messages', args)).toMatchObject({ results: [] });
  });

  test('says so while some text is not embedded, as does a preview', async () => {
    const { desk, embed, find, found } = await setUp();
    await embed();
    desk.other.exec(`UPDATE facts SET content = 'Eats soup' WHERE id = 'python'`);
    while (indexNextBatch(desk.store));
    expect(await find('coding')).toMatchObject({
      items: [],
      meaning: { used: true, note: expect.stringContaining('not embedded') },
    });
    expect(desk.propose(patch('consolidation', { new_facts: [{ content: 'Sails' }] })).context_note).toContain(
      'embedded',
    );
    await embed();
    expect(await found('food')).toEqual(['python']);
  });

  test.each([
    ['hangs', 'hang', 'did not answer within'],
    ['is cut off', 'cut', 'cannot be reached'],
    ['fails', { status: 500 }, 'answered 500'],
    ['is busy', { status: 429 }, 'answered 429'],
    ['lacks the model', { status: 404, body: { error: { message: 'no such model' } } }, 'ollama pull toy'],
    ['redirects', { status: 307, headers: { location: '/elsewhere' } }, 'answered 307'],
    ['is something else', { status: 200, body: 'hello' }, 'OpenAI-compatible'],
    ['gives another size', { size: 8 }, '8 numbers, where the others of "toy" have 40'],
  ] as const)('falls back to keywords if the endpoint %s, and leaves it alone for a while', async (_, fault, said) => {
    const { server, embed, find, found } = await setUp();
    await embed();
    server.faults.push(fault);
    expect(await find('newts')).toMatchObject({
      items: [{ id: 'newts' }],
      meaning: { used: false, note: expect.stringContaining(said) },
    });
    const { length } = server.requests;
    expect([await found('python'), server.requests.length]).toEqual([['python'], length]);
  });

  test('makes no call, and adds no key to a reply, until both settings are set', async () => {
    const { server, chooseModel, find } = await setUp();
    chooseModel('');
    expect([(await find('newts')).meaning, server.requests]).toEqual([undefined, []]);
  });
});

describe('embedding', () => {
  test('waits out a rate limit and an error, resumes after a failure, and sends each text once', async () => {
    const { desk, server, embed, progress } = await setUp(70);
    desk.fact('twin', PYTHON, { subject_peer_id: 'ben' });
    const atOnce = { 'retry-after': '0' };
    server.faults.push({ status: 429, headers: atOnce }, { status: 500, headers: atOnce }, null, 'cut');
    await expect(embed()).rejects.toThrow('cannot be reached');
    expect(progress()).toEqual({ done: 32, total: 73 });
    expect([await embed(), progress().done, await embed()]).toEqual([40, 73, 0]);
  });

  test('stores nothing from a batch of the wrong size, until it is reset', async () => {
    const { desk, server, embed, progress } = await setUp();
    await embed();
    desk.fact('new', 'Sails');
    server.faults.push({ size: 8 }, { size: 8 });
    await expect(embed()).rejects.toThrow('memdesk embed --reset');
    expect([progress().done, await embed({ reset: true })]).toEqual([2, 3]);
  });

  test('never mixes two models, and goes back to the first from the cache', async () => {
    const { chooseModel, embed, found } = await setUp();
    await embed();
    chooseModel('reversed');
    expect(await found('coding')).toEqual([]);
    expect([await embed(), await found('coding')]).toEqual([2, ['python']]);
    chooseModel('toy');
    expect([await embed(), await found('coding')]).toEqual([0, ['python']]);
  });

  test('follows new facts in the background, but sends no message unasked', async () => {
    const { desk, server, found } = await setUp();
    desk.say('ada', 'Something I said');
    for (const job of [INDEXING, embedding()]) runInBackground(desk.store, job, rethrow);
    desk.fact('boat', 'Owns a kayak');
    await vi.waitFor(async () => expect(await found('boats')).toEqual(['boat']), { timeout: 20_000, interval: 100 });
    expect(JSON.stringify(server.requests)).not.toContain('Something');
  });

  test('leaves an endpoint that failed alone, but tries one that has been corrected at once', async () => {
    const { desk, server, chooseModel, progress } = await setUp();
    const job = embedding();
    await runToTheEnd(desk.store, INDEXING);
    server.faults.push({ status: 404, body: { error: 'no such model' } });
    await expect(runToTheEnd(desk.store, job)).rejects.toThrow('no such model');
    await expect(runToTheEnd(desk.store, job)).rejects.toThrow('no such model');
    expect(server.requests).toHaveLength(1);
    chooseModel('reversed');
    await runToTheEnd(desk.store, job);
    expect(progress()).toEqual({ done: 2, total: 2 });
  });

  test('gives up a request when its job is stopped, and does not blame the endpoint', async () => {
    const { desk, server } = await setUp();
    await runToTheEnd(desk.store, INDEXING);
    server.faults.push('hang');
    const running = new AbortController();
    const step = embedding().step(desk.store, running.signal);
    await vi.waitFor(() => expect(server.requests).toHaveLength(1), { timeout: 20_000 });
    running.abort();
    await expect(step).rejects.toThrow('aborted');
    expect(lastFailureOf({ url: server.url, model: 'toy' })).toBeNull();
  });

  test('sends the key from the environment, and neither stores nor repeats it', async () => {
    const { desk, server, embed } = await setUp();
    vi.stubEnv('MEMDESK_EMBEDDINGS_KEY', 'zq-key-81');
    onTestFinished(() => void vi.unstubAllEnvs());
    server.faults.push({ status: 401, body: { error: 'zq-key-81 is wrong' } });
    await expect(embed()).rejects.toThrow('(… is wrong). Put its key');
    await embed();
    expect([server.requests[1]?.authorization, readFileSync(`${desk.path}-wal`).includes('zq-key')]).toEqual([
      'Bearer zq-key-81',
      false,
    ]);
    expect(
      failureOf(() => changeSettings(desk.store, { 'embeddings.url': 'http://me:pw81@127.0.0.1/v1' })).message,
    ).not.toContain('pw81');
  });

  test("is undone by forgetting, for every model and earlier wording, and others' vectors stay", async () => {
    const { desk, chooseModel, embed, found } = await setUp();
    const message = desk.say('ada', 'I keep two newts');
    await embed();
    desk.other.exec(`UPDATE facts SET content = 'Keeps three newts' WHERE id = 'newts'`);
    chooseModel('reversed');
    await embed();
    for (const target of [{ fact: 'newts' }, { message }])
      await forget(desk.store, forgetRequestSchema.parse(target), OPERATOR);
    expect(desk.store.column('SELECT model FROM desk_vectors ORDER BY model')).toEqual(['reversed', 'toy']);
    expect(await found('coding')).toEqual(['python']);
  });
});

describe('a text that the endpoint refuses', () => {
  test.each([400, 413, 500])('with %i is halved, or else skipped once, and holds up no other', async (status) => {
    const { desk, server, embed, find, found, skipped } = await setUp(40);
    server.refuses = (text) => (text.length > 200 || text.includes('Poison')) && status;
    desk.fact('long', `Owns a kayak ${'очень '.repeat(300)}`);
    desk.fact('poison', `Poison ${'soup '.repeat(100)}`);
    for (const text of ['The cat is asleep', 'Poison']) desk.say('ada', text);
    expect(await runCommand(desk.path, 'embed')).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('Embedded 43 of 44 facts and 1 of 2 messages'),
      stderr: expect.stringContaining('Skipped 1 fact and 1 message'),
    });
    expect(lastFailureOf({ url: server.url, model: 'toy' })).toBeNull();
    expect(await found('boats')).toEqual(['long']);
    expect((await find('soup')).items).toEqual([expect.not.objectContaining({ similarity: expect.any(Number) })]);

    const { length } = server.requests;
    desk.say('ada', 'Poison');
    await embed();
    expect([server.requests.length, skipped()]).toEqual([length, { facts: 1, messages: 2 }]);
    server.refuses = () => false;
    await embed({ reset: true });
    expect(skipped()).toEqual({ facts: 0, messages: 0 });
  });

  test('is not blamed if the endpoint refuses everything, or fails for a moment', async () => {
    const { desk, server, embed, progress, skipped } = await setUp(40);
    server.refuses = () => 400;
    await expect(embed()).rejects.toThrow('answered 400');
    expect([progress().done, skipped().facts]).toEqual([0, 0]);
    expect(server.requests.length).toBeLessThan(10);

    server.refuses = () => false;
    await embed();
    const whole = 'Sails on the lake whenever the wind allows it';
    desk.fact('sails', whole);
    server.faults.push({ status: 500 }, { status: 500 });
    await embed();
    expect([server.requests.at(-1)?.input, skipped().facts]).toEqual([[whole], 0]);
  });

  test('costs the next search nothing if it was a query', async () => {
    const { server, embed, find } = await setUp();
    await embed();
    server.faults.push({ status: 413 });
    expect([(await find('newts')).meaning?.used, (await find('coding')).meaning?.used]).toEqual([false, true]);
  });
});
