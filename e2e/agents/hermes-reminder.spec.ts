import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { expect as baseExpect } from '@playwright/test';
import { expectAccessible } from '../support/axe.ts';
import { test as base } from '../support/dashboard.ts';
import { hermesAgent } from '../support/hermes-agent.ts';
import { type Hooks, startPluginHost } from '../support/plugin-host.ts';
import { program, type Sandbox } from '../support/sandbox.ts';
import type { Server } from '../support/server.ts';

const expect = baseExpect.configure({ timeout: 60_000 });
const OWNER = '+15550100';
const ADDRESS = 'https://desk.invalid';

/** Stands in for signal-cli's daemon, the one chat platform that Hermes reaches with no further package. */
interface Signal {
  address: string;
  received: Record<string, unknown>[];
  refusal?: string;
}

const test = base.extend<{ signal: Signal; write: () => Promise<Hooks> }>({
  signal: async ({ sandbox, python: _installed }, provide) => {
    const server = createServer((request, response) => {
      void json(request).then((body) => {
        signal.received.push((body as { params: Record<string, unknown> }).params);
        response.end(
          JSON.stringify(signal.refusal ? { error: { code: -1, message: signal.refusal } } : { result: {} }),
        );
      });
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const signal: Signal = { address: `127.0.0.1:${(server.address() as AddressInfo).port}`, received: [] };
    setUpHermes(sandbox, signal.address);
    await provide(signal);
    server.close().closeAllConnections();
  },

  // The owner writes one direct message, through the installed plugin, and the agent proposes a fact.
  write: async ({ sandbox, memdesk, signal: _running }, provide) => {
    const hermes_home = sandbox.env.HERMES_HOME ?? '';
    await memdesk.output(['install-shim']);
    await memdesk.output(['config', 'set', 'time.zone', zoneAtNoon()]);
    await memdesk.output(['config', 'set', 'review.policy', 'strict']);
    const host = startPluginHost(sandbox, hermes_home);
    const closed = once(host.process, 'close');
    await provide(async () => {
      const chat = host.agent('dm');
      const origin = { platform: 'signal', user_id: OWNER, chat_id: OWNER, chat_type: 'dm', agent_identity: 'default' };
      await chat('initialize', ['dm'], { hermes_home, ...origin });
      await chat('sync_turn', ['I keep bees', 'Noted.']);
      await chat('handle_tool_call', ['memory_conclude', { content: 'Keeps bees' }]);
      return chat;
    });
    host.process.stdin?.end();
    await closed;
  },
});

test.skip(process.platform === 'win32', 'Python does not start there with an empty environment.');
test.slow();

function zoneAtNoon(): string {
  const behind = new Date().getUTCHours() - 12;
  return `Etc/GMT${behind < 0 ? '' : '+'}${behind}`;
}

/** The home channel is a group, and another profile is the active one. From here on, nothing has a PATH. */
function setUpHermes(sandbox: Sandbox, address: string): void {
  const { home, guard } = hermesAgent(sandbox, { address, script: () => '', stop() {} });
  const keys = `SIGNAL_HTTP_URL=http://${address}\nSIGNAL_ACCOUNT=+15550199\nSIGNAL_HOME_CHANNEL=group:family\n`;
  writeFileSync(join(home, '.env'), keys);
  mkdirSync(join(home, 'profiles/work'), { recursive: true });
  sandbox.env = { HOME: sandbox.env.HOME, HERMES_HOME: home, ...guard };
}

async function markOwner(server: Server): Promise<void> {
  const aliases = (await server.api('listAliases')).items;
  const id = aliases.find(({ alias }) => alias === `signal:${OWNER}`)?.peer_id ?? '';
  await server.api('editPeer', { params: { id }, body: { owner: true } });
}

test('turned on in Settings, the real Hermes sends the counts and the link to the owner, once', async ({
  page,
  sandbox,
  signal,
  write,
  listen,
}) => {
  await (await write())('shutdown');
  writeFileSync(join(sandbox.env.HERMES_HOME ?? '', 'active_profile'), 'work');
  const [server] = [await listen(['serve', '--public-url', ADDRESS]), await listen(['serve', '--public-url', ADDRESS])];
  await page.goto(server.urlOf('/settings?section=phone'));
  const panel = page.getByRole('group', { name: 'Daily reminder' });
  await panel.getByRole('checkbox').check();
  await expect(panel).toContainText('Nobody is marked as the owner');

  await markOwner(server);
  await expect(panel).toContainText(`It goes to signal:${OWNER}`);
  await expect(panel).toContainText('The last one was sent');
  expect(signal.received).toEqual([
    {
      account: '+15550199',
      recipient: [OWNER],
      message: `Memdesk: 1 memory proposal is waiting for you.\n${ADDRESS}/review`,
    },
  ]);
  expect(new Set(readFileSync(sandbox.env.NETWORK_LOG ?? '', 'utf8').match(/.+/g))).toEqual(new Set([signal.address]));
});

test("with no dashboard running the agent's bridge sends it, and a refusal is shown with a command that works", async ({
  page,
  sandbox,
  signal,
  write,
  listen,
  memdesk,
}) => {
  signal.refusal = 'Unregistered user';
  await write();
  const first = await listen(['serve']);
  await markOwner(first);
  await first.stop();
  expect((await memdesk.run(['config', 'set', 'reminder.enabled', 'true'])).stderr).toContain(`signal:${OWNER}`);
  await expect.poll(() => signal.received).toHaveLength(1);

  await page.goto((await listen(['serve'])).urlOf('/settings?section=phone'));
  const failure = page.getByRole('group', { name: 'Daily reminder' }).getByRole('alert');
  await expect(failure).toContainText('Unregistered user');
  await expectAccessible(page);
  signal.refusal = undefined;
  await program(sandbox, '/bin/sh', '-c').output([await failure.locator('code').innerText()]);
  expect(signal.received).toMatchObject([{ recipient: [OWNER] }, { recipient: [OWNER], message: 'Test' }]);
});
