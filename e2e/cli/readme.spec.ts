import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import manifest from '../../package.json' with { type: 'json' };
import { ROOT } from '../setup/commands.js';
import { cloneInto } from '../support/clone.ts';
import { test } from '../support/fixtures.ts';
import { type HermesAgent, hermesAgent } from '../support/hermes-agent.ts';
import { program, type Sandbox } from '../support/sandbox.ts';
import { startScriptedModel } from '../support/scripted-model.ts';
import { awaitServer } from '../support/server.ts';

/** The lines of the README's shell blocks without their comments, and the commands in its prose, in order. */
function commandsIn(readme: string): string[] {
  const found = readme.matchAll(/^```\w*\n(.*?)^```|`((?:npm|npx|node|memdesk|hermes|claude)(?: [^`]*)?)`/gms);
  return [...found]
    .flatMap(([, block, inline]) => (block ?? inline ?? '').split(/\n|&&/))
    .map((line) => line.replace(/#.*/, '').trim())
    .filter(Boolean);
}

const shell = (sandbox: Sandbox, line: string): Promise<string> => program(sandbox, 'sh', '-c').output([line]);

/** Runs a command that serves, and returns the dashboard's status. */
async function statusServedBy({ folder, env }: Sandbox, line: string): Promise<object> {
  // npm starts the server as a grandchild, so the whole group is stopped.
  const child = spawn('sh', ['-c', `${line} --port 0 --no-open`], { cwd: folder, env, detached: true });
  const closed = once(child, 'close');
  const server = await awaitServer(child);
  try {
    expect(await (await fetch(server.origin)).text()).toContain('<title>Memdesk');
    return await server.api('status');
  } finally {
    if (child.pid) process.kill(-child.pid);
    await closed;
  }
}

type Check = (run: { line: string; sandbox: Sandbox; hermes: HermesAgent }) => void | Promise<void>;

const CHECKS: [RegExp, Check][] = [
  [
    /^npm start$/,
    async ({ line, sandbox }) => expect(await statusServedBy(sandbox, `${line} --`)).toMatchObject({ demo: true }),
  ],
  [
    // This test is part of `npm test`, so it cannot run it.
    /^npm (test|run [\w:]+)$/,
    ({ line }) => expect(Object.keys(manifest.scripts)).toContain(line.split(' ').at(-1)),
  ],
  [/^npm pack$/, async ({ line, sandbox }) => expect(await shell(sandbox, line)).toMatch(/\.tgz\n$/)],
  [
    // A real install would fetch and compile the SQLite addon. This one finds the clone's.
    /^npm install --global \S+$/,
    async ({ line, sandbox }) => {
      await shell(sandbox, line.replace('npm install --global', 'tar -xzf'));
      const bin = join(sandbox.folder, 'package', manifest.bin.memdesk);
      chmodSync(bin, 0o755);
      symlinkSync(bin, join(sandbox.folder, 'bin/memdesk'));
      expect(await shell(sandbox, 'memdesk --version')).toBe(`${manifest.version}\n`);
    },
  ],
  [
    // It compiles SQLite, so here npm only gets as far as the package's own check of its flags.
    /^npm install --global --install-links git\+URL$/,
    async ({ sandbox }) => {
      const prepare = program(sandbox, process.execPath, 'e2e/setup/prepare.js');
      const env = { _PACOTE_NO_PREPARE_: 'git+URL', npm_config_global: 'true' };
      expect(await prepare.run([], { env })).toMatchObject({
        code: 1,
        stderr: expect.stringContaining('--install-links'),
      });
      await prepare.output([], { env: { ...env, npm_config_install_links: 'true' } });
    },
  ],
  [/^memdesk install-shim$/, async ({ line, sandbox }) => expect(await shell(sandbox, line)).toContain('plugins')],
  [
    /^hermes config set /,
    async ({ line, hermes }) => {
      await hermes.output(line.split(' ').slice(1));
      expect(await hermes.output(['memory', 'status'])).toMatch(/Provider: +memdesk.*Status: +available/s);
    },
  ],
  [
    // The long tests run Claude Code itself. Here a shell runs the hook that it would.
    /^memdesk connect claude-code --apply$/,
    async ({ line, sandbox }) => {
      await shell(sandbox, line);
      const settings = readFileSync(join(sandbox.env.HOME ?? '', '.claude/settings.json'), 'utf8');
      const hook = JSON.parse(/"command": (".*"),/.exec(settings)?.[1] ?? '') as string;
      const input = JSON.stringify({ hook_event_name: 'UserPromptSubmit', session_id: 'one', prompt: 'I keep bees' });
      expect(await program(sandbox, 'sh', '-c').output([hook], { input })).toContain('additionalContext');
    },
  ],
  [
    /^memdesk propose patch\.json$/,
    async ({ line, sandbox }) => {
      const pair = { subject_peer_id: 'user', observer_peer_id: 'claude-code' };
      sandbox.write('patch.json', { ...pair, new_facts: [{ content: 'Keeps bees' }] });
      await shell(sandbox, line);
      expect(await shell(sandbox, 'memdesk review show p1')).toContain('Keeps bees');
    },
  ],
  [
    /^memdesk$/,
    async ({ line, sandbox }) =>
      expect(await statusServedBy(sandbox, line)).toMatchObject({ demo: false, counts: { pending_proposals: 1 } }),
  ],
];

const COMMANDS = commandsIn(readFileSync(join(ROOT, 'README.md'), 'utf8'));
const checkOf = (line: string): Check | undefined => CHECKS.find(([pattern]) => pattern.test(line))?.[1];

test('each command in the README has a check, and each check a command', () => {
  expect(COMMANDS.filter((line) => !checkOf(line))).toEqual([]);
  expect(CHECKS.filter(([pattern]) => !COMMANDS.some((line) => pattern.test(line)))).toEqual([]);
});

test("the README's commands work, in order, for a new user", async ({ sandbox, python: _installed }) => {
  test.skip(process.platform === 'win32', 'It needs a POSIX shell.');
  cloneInto(sandbox);
  const model = await startScriptedModel();
  try {
    const hermes = hermesAgent(sandbox, model);
    for (const line of COMMANDS) await test.step(line, () => checkOf(line)?.({ line, sandbox, hermes }));
  } finally {
    model.stop();
  }
});
