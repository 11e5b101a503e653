import { describe, expect, onTestFinished, test } from 'vitest';
import { waitingProposals } from '../review/proposals/queue.ts';
import { listFacts } from '../store/tables/facts.ts';
import { listMessages } from '../store/tables/messages.ts';
import { setSetting } from '../store/tables/settings.ts';
import { type ChatApi, startChatServer } from '../testing/chat-server.ts';
import { Desk, PAIR } from '../testing/desk.ts';
import { openChat } from './chat.ts';
import { respond } from './respond.ts';
import { settingsFrom } from './settings.ts';
import { readTemplate } from './template.ts';

const KEY = 'a-key-for-tests';
const BEES = { name: 'memory_conclude', args: { content: 'Keeps bees' } };

async function chatting(api: ChatApi, template = '') {
  const desk = new Desk();
  const server = await startChatServer(api);
  onTestFinished(() => server.stop());
  const settings = settingsFrom({ baseUrl: server.url }, readTemplate(template, 't'), { MEMDESK_CHAT_API_KEY: KEY });
  const shown = { text: '', remarks: [] as string[], onText: (): void => {} };
  const screen = {
    stream(text: string): void {
      shown.text += text;
      shown.onText();
    },
    remark: (text: string) => void shown.remarks.push(text),
  };
  const open = (user = 'ada') => {
    const chat = openChat(desk.store, settings, { agent: 'sage', user }, screen);
    return (input: string, signal = new AbortController().signal) => respond(chat, input, signal);
  };
  return {
    desk,
    server,
    shown,
    open,
    say: open(),
    sent: () => server.requests.at(-1)?.messages.map(({ content }) => content) ?? [],
    stored: () => listMessages(desk.store, {}, 'asc', { limit: -1 }).items.map(({ content }) => content),
    facts: () => listFacts(desk.store, PAIR, { limit: -1 }).items,
  };
}

const answer = (message_id: number): string =>
  JSON.stringify({ facts: [{ message_id, content: 'Keeps bees', kind: 'fact' }], summary: 'About bees.' });

describe.each(['ollama', 'openai'] as const)('on the %s API', (api) => {
  test('a turn streams from the first chat model, with the template, and is stored', async () => {
    const { say, server, shown, stored, sent } = await chatting(api, 'system: Be brief.\nmax_tokens: 50\ntop_k: 3');
    server.script.push('Olá, Ada! 🐝');
    await say('Hello');
    expect(shown.text).toBe('Olá, Ada! 🐝');
    expect(stored()).toEqual(['Hello', 'Olá, Ada! 🐝']);
    expect(sent()).toEqual([expect.stringMatching(/^Be brief\.\n\n# Local Memory/), 'Hello']);
    const parameters =
      api === 'ollama' ? { options: { num_ctx: 4096, num_predict: 50, top_k: 3 } } : { max_tokens: 50 };
    expect(server.requests).toMatchObject([{ model: 'tiny', authorization: `Bearer ${KEY}`, ...parameters }]);
    expect(server.requests[0]).not.toHaveProperty('top_k');
  });

  test('a tool call is applied with its turn as evidence, and the model hears the result', async () => {
    const { say, server, facts } = await chatting(api);
    server.script.push({ call: BEES }, 'Noted.');
    await say('I keep bees');
    expect(facts()).toMatchObject([{ content: 'Keeps bees', status: 'active', evidence_message_ids: [1] }]);
    const link = api === 'ollama' ? { tool_name: BEES.name } : { tool_call_id: 'call_1' };
    expect(server.requests[1]?.messages.slice(-2)).toMatchObject([
      { tool_calls: [{ function: { arguments: api === 'ollama' ? BEES.args : JSON.stringify(BEES.args) } }] },
      { role: 'tool', content: expect.stringContaining('"status":"applied"'), ...link },
    ]);
  });

  test('a model that cannot call tools still chats, and is offered them only once', async () => {
    const { say, server, stored } = await chatting(api);
    server.script.push({ status: 400, error: 'tiny does not support tools' });
    await say('Hello');
    await say('Again');
    expect(server.requests.map(({ tools }) => tools !== undefined)).toEqual([true, false, false]);
    expect(stored()).toHaveLength(4);
  });

  test.each([
    [404, 'model "big" not found', /no model "big"\. Use --model with one of tiny,/],
    [429, 'slow down', /429 \(slow down\).*Wait 7 s/],
    [500, 'runner crashed', /500 \(runner crashed\).*server's log/],
    [401, `bad key ${KEY}`, /\(bad key \[key\]\).*MEMDESK_CHAT_API_KEY/],
  ])('a %i names the next step, stores nothing, and the chat goes on', async (status, error, message) => {
    const { say, server, stored } = await chatting(api, 'model: big');
    server.script.push({ status, error });
    await expect(say('Hello')).rejects.toThrow(message);
    await say('Hello');
    expect(stored()).toEqual(['Hello', 'Fine.']);
  });

  test.each(['cut', 'early', 'error'] as const)(
    'a stream with a bad ending (%s) keeps what arrived',
    async (ending) => {
      const { say, server, stored } = await chatting(api);
      server.script.push({ text: 'Half a', ending });
      await expect(say('Hello')).rejects.toThrow(/broke off.*ask again/);
      expect(stored()).toEqual(['Hello', 'Half a']);
    },
  );

  test('with no server, a message says how to start one, and memory still works', async () => {
    const { say, server } = await chatting(api);
    server.stop();
    await expect(say('Hello')).rejects.toThrow(/Nothing answers at .*ECONNREFUSED.*Start/);
    expect((await say('/remember Keeps bees')).lines).toEqual(['Remembered fact: Keeps bees']);
  });

  test('/reflect gives errors back, and queues the patch even when the policy would apply it', async () => {
    const { desk, say, server, sent, facts } = await chatting(api);
    setSetting(desk.store, 'review.policy', 'auto');
    await say('I keep bees');
    server.script.push('Sure!', answer(99), `\`\`\`json\n${answer(1)}\n\`\`\``);
    expect((await say('/reflect')).result).toMatchObject({ queued: true, remaining: 0 });
    expect(sent().at(-1)).toContain('there is no message 99');
    expect(server.requests.at(-1)).toHaveProperty(
      api === 'ollama' ? 'format.properties' : 'response_format.json_schema',
    );
    expect(waitingProposals(desk.store)).toHaveLength(1);
    expect(facts()).toEqual([]);
    expect((await say('/reflect')).lines).toEqual(['There is nothing new to reflect on.']);
  });
});

test('every turn is sent the whole context as it is now, even a bare "ok"', async () => {
  const { desk, say, sent } = await chatting('ollama');
  desk.fact('bees', 'Keeps bees');
  for (const input of ['ok', 'What do I keep?', 'thanks']) {
    await say(input);
    expect(sent()[0]).toContain('Keeps bees');
  }
  desk.other.exec(`UPDATE facts SET status = 'retracted'`);
  await say('yes');
  expect(sent().join()).not.toContain('Keeps bees');
});

test('under a strict policy a tool call waits, and a tool that was not offered is refused', async () => {
  const { desk, say, server, facts, shown } = await chatting('ollama');
  setSetting(desk.store, 'review.policy', 'strict');
  server.script.push({ call: BEES }, { call: { name: 'memory_maintenance', args: { apply: true } } });
  await say('I keep bees');
  expect(facts()).toEqual([]);
  expect(waitingProposals(desk.store)).toHaveLength(1);
  expect(shown.remarks.join('\n')).toMatch(/waiting for your review\n.*unknown tool/);
});

test('a model that keeps calling tools is made to answer', async () => {
  const { say, server } = await chatting('ollama');
  server.script.push(...Array.from({ length: 9 }, () => ({ call: BEES })));
  await say('I keep bees');
  expect(server.requests.map(({ tools }) => tools !== undefined)).toEqual([true, true, true, true, false]);
});

test("the last conversation resumes, but not another person's, nor one from before /new", async () => {
  const { say, open, sent } = await chatting('ollama');
  await say('First');
  await say('/new');
  await say('Second');
  await open('ben')('From Ben');
  expect(sent().slice(1)).toEqual(['From Ben']);
  await open()('Third');
  expect(sent().slice(1)).toEqual(['Second', 'Fine.', 'Third']);
});

test('the oldest turns are left out of a full window, and stay in the store', async () => {
  const { say, sent, stored, shown } = await chatting('ollama', 'num_ctx: 1024\ntools: no');
  for (const turn of [1, 2, 3, 4, 5]) await say(`${turn} ${'word '.repeat(200)}`);
  expect(sent().map((text) => text[0])).toEqual(['Y', '4', 'F', '5']);
  expect(stored()).toHaveLength(10);
  expect(shown.remarks.at(-1)).toMatch(/^\[#+-+\] about \d+ of 1,024 tokens; 6 earlier messages left out/);
  await say('word '.repeat(2_000));
  expect(shown.remarks.at(-2)).toMatch(/overflow the window.*Raise num_ctx/);
});

test('a stopped reply is stored as far as it got, after the earlier turns', async () => {
  const { say, server, shown, stored } = await chatting('openai');
  await say('Hello');
  const stopping = new AbortController();
  shown.onText = () => stopping.abort();
  server.script.push({ text: 'Once', ending: 'never' });
  expect((await say('A story', stopping.signal)).result).toMatchObject({ stopped: true });
  await say('Never sent', stopping.signal);
  expect(stored()).toEqual(['Hello', 'Fine.', 'A story', 'Once', 'Never sent']);
  await say('Next');
  expect(server.requests.at(-1)?.messages.at(-1)?.content).toBe('Never sent\n\nNext');
});

test('/remember takes a kind and a label, which /recall, /context and /stats then show with no request', async () => {
  const { say, server } = await chatting('ollama');
  await say('/remember Preference [work] Likes Python');
  await say('/remember factories are loud');
  expect((await say('/remember likes python')).lines).toEqual(['Memory already says this.']);
  expect((await say('/recall python')).lines).toEqual(['preference [work]: Likes Python']);
  expect((await say('/context')).lines.join()).toContain('factories are loud');
  expect((await say('/stats')).result).toMatchObject({ facts: 2, kinds: { preference: 1, fact: 1, task: 0 } });
  await expect(say('/remember task')).rejects.toThrow('Say what to remember');
  await expect(say('/remembr x')).rejects.toThrow('/help lists them');
  expect(server.requests).toEqual([]);
});

test('/reflect does without structured output, and queues nothing after three bad answers', async () => {
  const { desk, say, server } = await chatting('openai');
  await say('I keep bees');
  server.script.push({ status: 400, error: 'response_format is not supported' }, '{}', '[]', answer(99));
  await expect(say('/reflect')).rejects.toThrow(/3 tries, so nothing was queued/);
  expect(server.requests.at(-1)).not.toHaveProperty('response_format');
  expect(waitingProposals(desk.store)).toEqual([]);
});

test('/reflect takes a long conversation a window at a time', async () => {
  const { say, server } = await chatting('ollama', 'num_ctx: 1024');
  for (const turn of [1, 2, 3, 4, 5, 6]) await say(`${turn} ${'word '.repeat(60)}`);
  server.script.push(answer(1), '{"facts": []}');
  expect((await say('/reflect')).lines.at(-1)).toMatch(/did not fit\. Run \/reflect again/);
  expect((await say('/reflect')).result).toMatchObject({ queued: false, remaining: 0 });
});
