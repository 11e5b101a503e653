import { expect, onTestFinished, test, vi } from 'vitest';
import type { SecondLookItem } from '../../../shared/schemas/second-look.ts';
import { callerOf, conversationSchema } from '../../agent/caller.ts';
import { callTool } from '../../agent/tools/call.ts';
import { captureTurn } from '../../agent/turns.ts';
import { viewFact } from '../../browse/facts.ts';
import { viewSettings } from '../../browse/overview.ts';
import { listProposals } from '../../review/proposals/list.ts';
import { changeSettings } from '../../review/settings.ts';
import {
  type ChatApi,
  type ChatServer,
  type SeenRequest,
  type Step,
  startChatServer,
} from '../../testing/chat-server.ts';
import { Desk, patch } from '../../testing/desk.ts';
import { erase } from '../../testing/forgetting.ts';
import { verdictsIn } from './ask.ts';
import { secondLooking } from './job.ts';

const itemsIn = ({ messages }: SeenRequest): SecondLookItem[] =>
  (JSON.parse(messages.at(-1)?.content ?? '') as { items: SecondLookItem[] }).items;
const saying = (verdict: string, items: SecondLookItem[]): string =>
  JSON.stringify({ verdicts: items.map(({ id }) => ({ id, verdict, reason: 'Zanzibar' })) });

class Scene {
  readonly desk = new Desk();
  readonly logged: unknown[] = [];
  private readonly job;

  constructor(
    readonly server: ChatServer,
    timeoutMs?: number,
  ) {
    this.job = secondLooking(timeoutMs);
    onTestFinished(() => server.stop());
  }

  turnOn(): this {
    changeSettings(this.desk.store, { 'checks.url': this.server.url, 'checks.model': 'tiny' });
    return this;
  }

  reply(step: (items: SecondLookItem[]) => Step | Promise<Step>): void {
    this.server.otherwise = (request) => step(itemsIn(request));
  }

  patch(content: string): object {
    const cited = this.desk.say('ada', `It is so: ${content}`, { session: content });
    return patch('consolidation', { new_facts: [{ content, evidence_message_ids: [cited] }] });
  }

  propose(...contents: string[]): string[] {
    return contents.map((content) => this.desk.propose(this.patch(content)).id);
  }

  /** Each step comes `apartMs` after the last by the store's clock, by default longer than any wait. */
  async steps(count: number, apartMs = 600_000): Promise<void> {
    for (let step = 0; step < count; step += 1) {
      this.desk.time = new Date(this.desk.time.getTime() + apartMs);
      await Promise.resolve(this.job.step(this.desk.store, new AbortController().signal)).catch((error: unknown) =>
        this.logged.push(error),
      );
    }
  }

  sent(): string[][] {
    return this.server.requests.map((request) => itemsIn(request).map(({ content }) => content));
  }

  queue(): { checking: boolean; looked: number }[] {
    const { items } = listProposals(this.desk.store, 'pending', { limit: -1 });
    return [...items]
      .sort((a, b) => a.id.localeCompare(b.id))
      .map(({ checking, coverage }) => ({ checking, looked: coverage.second_look }));
  }

  failure(): string | null | undefined {
    return viewSettings(this.desk.store).second_look?.failure;
  }
}

const sceneWith = async (api: ChatApi = 'ollama', timeoutMs?: number): Promise<Scene> =>
  new Scene(await startChatServer(api), timeoutMs);
const [DUE, DONE, LEFT] = [
  { checking: true, looked: 0 },
  { checking: false, looked: 1 },
  { checking: false, looked: 0 },
];

test('nothing is sent until both settings are set, nor after it is turned off', async () => {
  const scene = await sceneWith();
  scene.propose('Ada rows');
  await scene.steps(1);
  changeSettings(scene.desk.store, { 'checks.url': scene.server.url });
  await scene.steps(1);
  changeSettings(scene.turnOn().desk.store, { 'checks.url': '' });
  await scene.steps(1);
  expect([scene.sent(), scene.queue()]).toEqual([[], [LEFT]]);
});

test.each(['local', 'localhost:11434', 'http://ada:secret@127.0.0.1'])('%s is no chat endpoint', (url) => {
  expect(() => changeSettings(new Desk().store, { 'checks.url': url })).toThrow('must be an http');
});

test.each(['ollama', 'openai'] as const)(
  '%s gets small batches, waiting facts first, and each fact once',
  async (api) => {
    vi.stubEnv('MEMDESK_CHAT_API_KEY', 'the-key');
    onTestFinished(() => void vi.unstubAllEnvs());
    const scene = (await sceneWith(api)).turnOn();
    changeSettings(scene.desk.store, { 'review.policy': 'auto' });
    scene.desk.send(scene.patch('Ada hums'));
    scene.propose(...['rows', 'skis', 'sails', 'dives', 'runs', 'swims'].map((sport) => `Ada ${sport}`));
    scene.reply(
      (items) => `<think>{"verdicts": []}</think>\nHere:\n\`\`\`json\n${saying('unsupported', items)}\n\`\`\``,
    );
    expect(scene.queue()).toEqual(Array(6).fill(DUE));
    await scene.steps(6);
    expect(scene.sent().map(({ length }) => length)).toEqual([5, 1, 1]);
    expect(scene.server.requests[0]).toMatchObject({ model: 'tiny', authorization: 'Bearer the-key' });
    expect(scene.queue()).toEqual(Array(6).fill(DONE));
    const stored = String(scene.desk.other.prepare('SELECT id FROM facts').pluck().get());
    expect(viewFact(scene.desk.store, stored).flags).toContainEqual({
      code: 'unsupported',
      message: 'Zanzibar',
      check: 'second_look',
    });
  },
);

test.each([
  ['Sure! {"verdicts": [1]} Anything else?', [1]],
  ['[1, 2]', [1, 2]],
  ['{"id": "a"}', [{ id: 'a' }]],
  ['I draft {"verdicts": [1]}</think>{"verdicts": [2]}', [2]],
  ['<think>I draft {"verdicts": [1]}', []],
  ['{"verdicts": [{"id": "a", "verdict": "ok"}, {"id', []],
  ['{"verdicts": "all ok"}', []],
  ['['.repeat(100_000), []],
])('a reply is read for what it plainly says (%#)', (reply, verdicts) => expect(verdictsIn(reply)).toEqual(verdicts));

test('a fact that is never answered is asked three times, and again once it is reworded', async () => {
  const scene = (await sceneWith()).turnOn();
  const [stubborn = ''] = scene.propose('Ada rows', 'Ada skis');
  scene.reply((items) =>
    saying(
      'ok',
      items.filter(({ content }) => content !== 'Ada rows'),
    ),
  );
  await scene.steps(8);
  expect(scene.sent()).toEqual([['Ada rows', 'Ada skis'], ['Ada rows'], ['Ada rows']]);
  expect(scene.queue()).toEqual([LEFT, DONE]);
  scene.desk.edit(stubborn, 'c1', { content: 'Ada rows daily' });
  expect(scene.queue()).toEqual([DUE, DONE]);
  await scene.steps(1);
  expect(scene.queue()).toEqual([DONE, DONE]);
});

test('a fact that makes the server fail is left, and holds up no other', async () => {
  const scene = (await sceneWith()).turnOn();
  scene.propose('Ada rows', 'Ada skis');
  scene.reply((items) =>
    items.some(({ content }) => content === 'Ada rows') ? { status: 400, error: 'No' } : saying('ok', items),
  );
  await scene.steps(10);
  expect(scene.sent()).toEqual([['Ada rows', 'Ada skis'], ['Ada rows'], [], ['Ada rows'], ['Ada skis']]);
  expect(scene.queue()).toEqual([LEFT, DONE]);
});

test('a failing endpoint is asked less and less often, and loses no fact', async () => {
  const scene = (await sceneWith()).turnOn();
  scene.propose('Ada rows');
  scene.reply(() => ({ status: 503, error: 'Loading' }));
  await scene.steps(60, 1_000);
  expect(scene.sent()).toHaveLength(6);
  expect([scene.queue(), scene.logged.length]).toEqual([[LEFT], 1]);
  expect(scene.failure()).toContain('503 (Loading)');
  scene.reply((items) => saying('ok', items));
  await scene.steps(1);
  expect([scene.queue(), scene.failure()]).toEqual([[DONE], null]);
});

test('a stored conclusion is asked about again once its turn is stored', async () => {
  const scene = (await sceneWith()).turnOn();
  const { store } = scene.desk;
  const conversation = conversationSchema.parse({ session_id: 'day', agent: 'sage', user_peer: 'ada' });
  scene.reply((items) => saying('ok', items));
  await callTool(store, conversation, 'memory_conclude', { content: 'Ada rows' });
  await scene.steps(3);
  captureTurn(store, callerOf(store, conversation), { user: 'I row', assistant: '' });
  await scene.steps(3);
  expect(scene.server.requests.flatMap(itemsIn).map(({ turns }) => turns.length)).toEqual([0, 1]);
});

test('a model that only chats adds no flag, and is soon left alone', async () => {
  const scene = (await sceneWith()).turnOn();
  scene.propose('Ada rows');
  await scene.steps(10);
  expect([scene.sent().length, scene.queue()]).toEqual([3, [LEFT]]);
  expect(scene.failure()).toContain('checks.model');
});

test.each<[string, Step | null, string]>([
  ['no server', null, 'checks.url'],
  ['no such model', { status: 404, error: 'model "tiny" not found' }, 'checks.model'],
  ['a wrong path', { status: 404, error: '' }, 'checks.url'],
  ['a reply that never ends', { text: '{', ending: 'never' }, 'did not answer within'],
])('with %s, the failure names a setting and no flag of the command line', async (_, step, named) => {
  const scene = (await sceneWith('ollama', named.startsWith('did not') ? 200 : undefined)).turnOn();
  scene.propose('Ada rows');
  if (step) scene.server.script.push(step);
  else scene.server.stop();
  await scene.steps(1);
  expect(scene.failure()).toContain(named);
  expect(scene.failure()).not.toContain('--');
  expect(scene.queue()).toEqual([LEFT]);
});

test('a reply that comes after a forget is dropped, and its facts are asked again', async () => {
  const scene = (await sceneWith()).turnOn();
  const message = scene.desk.say('ada', 'My locker is in Zanzibar');
  scene.propose('Ada rows');
  scene.reply(async (items) => {
    await erase(scene.desk, { message });
    return saying('unsupported', items);
  });
  await scene.steps(1);
  expect([scene.queue(), scene.failure()]).toEqual([[DUE], null]);
});

test('a request that hangs is dropped once another endpoint is named', async () => {
  const scene = (await sceneWith()).turnOn();
  scene.propose('Ada rows');
  scene.reply(() => {
    changeSettings(scene.desk.store, { 'checks.model': 'other' });
    scene.failure();
    return { text: '{', ending: 'never' };
  });
  await scene.steps(1);
  expect([scene.queue(), scene.logged]).toEqual([[DUE], []]);
});

test('Settings says so once a local server turns out to relay the model', async () => {
  const scene = new Scene(
    await startChatServer('ollama', [{ name: 'tiny:latest', remote_host: 'https://example.test' }]),
  ).turnOn();
  scene.propose('Ada rows');
  await scene.steps(1);
  expect(viewSettings(scene.desk.store).second_look?.relayed).toBe(true);
});
