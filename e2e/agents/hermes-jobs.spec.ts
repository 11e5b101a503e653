import { join } from 'node:path';
import { expect } from '@playwright/test';
import { IS_LONG } from '../faults/run-size.ts';
import { test } from '../support/fixtures.ts';
import { hermesAgent } from '../support/hermes-agent.ts';
import { startPluginHost } from '../support/plugin-host.ts';
import { type ChatRequest, type Reply, startScriptedModel } from '../support/scripted-model.ts';

const PRIVATE = 'Takes lithium daily';
const SAID = 'I bake rye bread on Sundays.';
const NIGHTLY = ['0 3 * * *', 'Run daily-care on autopilot.', '--skill', 'local-memory-maintenance'];

const resultsIn = ({ messages }: ChatRequest): string[] =>
  messages.flatMap(({ role, content }) => (role === 'tool' ? [content ?? ''] : []));

function withTools(request: ChatRequest): Reply {
  return resultsIn(request).length === 0 ? { tool: 'memory_build_card_review_packet', args: {} } : 'Done.';
}

/** Runs the skill's own reflection command. */
function inTerminal(request: ChatRequest): Reply {
  const skill = request.messages.map(({ content }) => content).join('\n');
  const words = [/```sh\n(.* --db .*)\n/, /`MEMDESK (reflection-maintenance[^`]+)`/].map(
    (part) => part.exec(skill)?.[1],
  );
  const command = `${words.join(' ')} --min-messages 1`;
  return resultsIn(request).length === 0 ? { tool: 'terminal', args: { command } } : 'Done.';
}

for (const [chat, isTold] of [
  ['', true],
  ['-1009', false],
  [undefined, false],
] as const) {
  test(`the plugin ${isTold ? 'gives' : 'denies'} private memory to a job whose chat is ${JSON.stringify(chat) ?? 'unknown'}`, async ({
    sandbox,
    memdesk,
    python: _installed,
  }) => {
    test.skip(process.platform === 'win32' && chat === '', 'Windows has no blank variables.');
    const home = join(sandbox.folder, 'home/.hermes');
    await memdesk.output(['install-shim']);
    // Hermes falls back on the environment for the variables that its scheduler sets.
    const delivery =
      chat === undefined
        ? {}
        : { HERMES_CRON_AUTO_DELIVER_PLATFORM: chat && 'telegram', HERMES_CRON_AUTO_DELIVER_CHAT_ID: chat };
    const host = startPluginHost({ ...sandbox, env: { ...sandbox.env, ...delivery } }, home);
    try {
      const job = host.agent('job');
      await job('initialize', ['cron_1'], { hermes_home: home, platform: 'cron' });
      expect(JSON.parse(await job('handle_tool_call', ['memory_get_card', {}]))).toMatchObject({ success: isTold });
      await job('shutdown');
    } finally {
      host.process.kill();
    }
  });
}

test('the nightly job works, and a job that may report to a group is told nothing private', async ({
  sandbox,
  memdesk,
  python: _installed,
}) => {
  test.skip(!IS_LONG, 'It starts Hermes seven times.');
  test.setTimeout(600_000);
  const model = await startScriptedModel();
  const hermes = hermesAgent(sandbox, model);
  const db = join(hermes.home, 'memory/local_memory.sqlite');
  const capture = (agent: string, user: string): Promise<string> => {
    const conversation = { session_id: agent, agent };
    const request = { id: 1, method: 'capture', conversation, turn_id: agent, user, assistant: 'I see.' };
    return memdesk.output(['bridge', '--db', db], {
      input: `${JSON.stringify({ ...request, deadline_ms: 60_000 })}\n`,
    });
  };
  const create = async (...flags: string[]): Promise<string> =>
    /\b[\da-f]{12}\b/.exec(await hermes.output(['cron', 'create', ...NIGHTLY, ...flags]))?.[0] ?? '';
  try {
    await memdesk.output(['install-shim']);
    await capture('default', SAID);
    await capture('owl', 'A secret for Owl.');
    await memdesk.output(['fact', 'add', PRIVATE, '--peer', 'user', '--observer', 'default']);
    await memdesk.output(['sync-skills']);
    await hermes.output(['config', 'set', 'memory.provider', 'memdesk']);
    const [local, toChats] = [await create(), await create('--deliver', 'telegram:1001,telegram:-1009')];

    const [packets] = (await hermes.runJob(local, inTerminal, false)).map(resultsIn).at(-1) ?? [];
    expect(packets).toContain(SAID);
    expect(packets).not.toContain('A secret for Owl.');

    expect((await hermes.runJob(local, withTools, true)).flatMap(resultsIn).join()).toContain(PRIVATE);

    const refused = await hermes.runJob(toChats, withTools, true);
    expect(refused.flatMap(resultsIn).join()).toContain('jobs.trusted');
    expect(JSON.stringify(refused)).not.toContain(PRIVATE);

    await memdesk.output(['config', 'set', 'jobs.trusted', toChats]);
    expect((await hermes.runJob(toChats, withTools, true)).flatMap(resultsIn).join()).toContain(PRIVATE);
    expect(hermes.destinations()).toEqual([model.address]);
  } finally {
    model.stop();
  }
});
