import { describe, expect, onTestFinished, test } from 'vitest';
import { sendingNotice } from '../../shared/schemas/meaning.ts';
import { startChatServer } from '../testing/chat-server.ts';
import { Desk } from '../testing/desk.ts';
import { openChat } from './chat.ts';
import { respond } from './respond.ts';
import { settingsFrom } from './settings.ts';
import { NO_TEMPLATE } from './template.ts';

const remote_host = 'https://models.invalid:443';
const CLOUD = [
  { name: 'giant:120b-cloud', remote_host },
  { name: 'huge:cloud' },
  // A copy of a cloud model has any name.
  { name: 'my-helper:latest', remote_host },
];
const LOCAL = { name: 'cloudberry:3b' };

describe.each(['ollama', 'openai'] as const)('on the %s API', (api) => {
  async function chatting(tags: typeof CLOUD, model?: string) {
    const server = await startChatServer(api, tags);
    onTestFinished(() => server.stop());
    const remarks: { text: string; sentBefore: number }[] = [];
    const screen = {
      stream(): void {},
      remark(text: string): void {
        if (text.includes('machine')) remarks.push({ text, sentBefore: server.requests.length });
      },
    };
    const settings = settingsFrom({ baseUrl: server.url, model }, NO_TEMPLATE, {});
    const chat = openChat(new Desk().store, settings, { agent: 'sage', user: 'ada' }, screen);
    return { server, remarks, say: () => respond(chat, 'Hello', new AbortController().signal) };
  }

  test('a model that runs elsewhere is never chosen unasked', async () => {
    const { server, remarks, say } = await chatting([...CLOUD, LOCAL]);
    await say();
    expect(server.requests.map(({ model }) => model)).toEqual([LOCAL.name]);
    expect(remarks).toEqual([]);
  });

  test('with no other model, nothing is sent and the error says why', async () => {
    const { server, say } = await chatting(CLOUD);
    await expect(say()).rejects.toThrow(/only cloud models.*--model/);
    expect(server.requests).toEqual([]);
  });

  test.each(['giant:120b-cloud', 'unlisted:CLOUD', 'My-Helper'])(
    'naming %s says once, before anything is sent, that memory leaves the machine',
    async (model) => {
      const { server, remarks, say } = await chatting([...CLOUD, LOCAL], model);
      await say();
      await say();
      expect(remarks).toEqual([{ text: expect.stringContaining('leave this machine'), sentBefore: 0 }]);
      expect(server.requests).toHaveLength(2);
    },
  );
});

test.each([
  ['http://127.0.0.1:11434/v1', 'all-minilm', false],
  ['http://localhost:11434', 'embedder:cloud', true],
  ['http://[::1]:11434/v1', 'embedder:8b-cloud', true],
  ['https://127.0.0.1.embeddings.invalid/v1', 'all-minilm', true],
])('the notice for embedding at %s with %s says whether text leaves the machine', (url, model, leaves) => {
  expect(sendingNotice(url, model).includes('leaves this machine')).toBe(leaves);
});
