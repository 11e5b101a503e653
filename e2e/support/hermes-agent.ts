import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ROOT } from '../setup/commands.js';
import { venvProgram } from '../setup/python.js';
import { test as base } from './dashboard.ts';
import { type Program, program, type Sandbox } from './sandbox.ts';
import { type ChatRequest, type ScriptedModel, startScriptedModel } from './scripted-model.ts';

/** The real `hermes` command, in a home of its own, with a scripted model. */
export interface HermesAgent extends Program {
  home: string;
  /** The variables that keep any Python from reaching more than the model's address. */
  guard: NodeJS.ProcessEnv;
  /** Runs one turn in a new process. Returns its session and what it sent to the model. */
  chat(prompt: string, script: ScriptedModel['script'], flags?: string[], env?: NodeJS.ProcessEnv): Promise<Chat>;
  /** Runs a scheduled job, with the memory provider as later releases do, or without. Returns what it sent to the model. */
  runJob(id: string, script: ScriptedModel['script'], withMemory: boolean): Promise<ChatRequest[]>;
  /** Starts the gateway with its API server, as a chat front end uses it. */
  serveApi(): Promise<ApiServer>;
  /** Everywhere that it has tried to connect to or look up. */
  destinations(): string[];
  /** How many `memdesk bridge` processes have this sandbox in their command line. */
  bridges(): Promise<number>;
}

export interface ApiServer {
  /** Sends a whole conversation, whose turns alternate. Returns what went to the model. */
  ask(turns: string[], script: ScriptedModel['script']): Promise<ChatRequest[]>;
  stop(): Promise<unknown>;
}

interface Chat {
  session: string;
  requests: ChatRequest[];
}

const COUNT_BRIDGES = `
import psutil, sys
commands = [process.info["cmdline"] or [] for process in psutil.process_iter(["cmdline"])]
print(sum("bridge" in words and sys.argv[1] in " ".join(words) for words in commands))`;

/** Hermes has no setting for its update check or two of its catalogs, but asks for none while it has a fresh copy. */
function offlineHome(address: string): Record<string, object> {
  return {
    'config.yaml': {
      model: {
        provider: 'custom',
        base_url: `http://${address}/v1`,
        default: 'scripted',
        api_key: 'unused',
        context_length: 131_072,
      },
      agent: { environment_probe: false },
      auxiliary: { title_generation: { enabled: false } },
      curator: { enabled: false },
      model_catalog: { enabled: false },
      security: { tirith_enabled: false, allow_lazy_installs: false },
    },
    '.update_check': { ts: Date.now() / 1000, behind: 0, rev: null, ver: '0.19.0' },
    'models_dev_cache.json': { custom: { models: {} } },
    'cache/openrouter_model_metadata.json': { scripted: {} },
  };
}

export async function freePort(): Promise<number> {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

async function startApiServer(
  env: NodeJS.ProcessEnv,
  play: (script: ScriptedModel['script']) => ChatRequest[],
): Promise<ApiServer> {
  const [port, key] = [await freePort(), randomUUID()];
  const url = `http://127.0.0.1:${port}`;
  const settings = { API_SERVER_ENABLED: 'true', API_SERVER_PORT: String(port), API_SERVER_KEY: key };
  const gateway = spawn(venvProgram('hermes'), ['gateway', 'run'], { env: { ...env, ...settings }, stdio: 'ignore' });
  const ended = once(gateway, 'close');
  const isUp = (): Promise<boolean> =>
    fetch(`${url}/health`).then(
      ({ ok }) => ok,
      () => false,
    );
  while (!(await isUp())) {
    if (gateway.exitCode !== null) throw new Error(`The gateway exited with ${gateway.exitCode}.`);
    await sleep(250);
  }
  return {
    async ask(turns, script) {
      const requests = play(script);
      const messages = turns.map((content, at) => ({ role: at % 2 === 0 ? 'user' : 'assistant', content }));
      const headers = { authorization: `Bearer ${key}`, 'content-type': 'application/json' };
      const reply = await fetch(`${url}/v1/chat/completions`, {
        method: 'POST',
        headers,
        body: JSON.stringify({ messages }),
      });
      if (!reply.ok) throw new Error(await reply.text());
      return requests;
    },
    stop() {
      gateway.kill('SIGKILL');
      return ended;
    },
  };
}

export function hermesAgent(sandbox: Sandbox, model: ScriptedModel): HermesAgent {
  const home = join(sandbox.folder, 'home/.hermes');
  for (const [name, content] of Object.entries(offlineHome(model.address))) {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    writeFileSync(join(home, name), JSON.stringify(content));
  }
  const site = join(sandbox.folder, 'site');
  mkdirSync(site);
  sandbox.write('site/sitecustomize.py', readFileSync(join(ROOT, 'e2e/python/only_the_model.py')));
  const log = sandbox.write('network.log', '');

  // No proxy and no provider's key is inherited.
  const basics = Object.entries(sandbox.env).filter(([name]) =>
    /^(PATH|HOME|USERPROFILE|APPDATA|SYSTEMROOT|XDG_CONFIG_HOME|HERMES_HOME)$/i.test(name),
  );
  const guard = { PYTHONPATH: site, ALLOWED_ADDRESS: model.address, NETWORK_LOG: log };
  const env = { ...Object.fromEntries(basics), PYTHONUTF8: '1', ...guard };
  const hermes = program({ ...sandbox, env }, venvProgram('hermes'));
  const python = program(sandbox, venvProgram('python'));
  const scheduler = program({ ...sandbox, env }, venvProgram('python'), join(ROOT, 'e2e/python/run_job.py'));

  function play(script: ScriptedModel['script']): ChatRequest[] {
    const requests: ChatRequest[] = [];
    model.script = (request) => {
      requests.push(request);
      return script(request);
    };
    return requests;
  }

  return {
    ...hermes,
    home,
    guard,
    async chat(prompt, script, flags = [], variables = {}) {
      const requests = play(script);
      const { code, stdout, stderr } = await hermes.run(
        ['chat', '-Q', '-q', prompt, '--toolsets', 'memory', ...flags],
        { env: variables },
      );
      const session = /session_id: (\S+)/.exec(stdout + stderr)?.[1];
      if (code !== 0 || !session) throw new Error(`hermes chat exited with ${code}:\n${stderr}${stdout}`);
      return { session, requests };
    },
    async runJob(id, script, withMemory) {
      const requests = play(script);
      await scheduler.output(withMemory ? [id, 'memory'] : [id]);
      return requests;
    },
    serveApi: () => startApiServer(env, play),
    destinations: () => [...new Set(readFileSync(log, 'utf8').split(/\r?\n/).filter(Boolean))],
    bridges: async () => Number(await python.output(['-c', COUNT_BRIDGES, sandbox.folder])),
  };
}

export const test = base.extend<{ model: ScriptedModel; hermes: HermesAgent }>({
  model: async ({ python: _installed }, provide) => {
    const model = await startScriptedModel();
    await provide(model);
    model.stop();
  },
  hermes: ({ sandbox, model }, provide) => provide(hermesAgent(sandbox, model)),
});

export function toolResults({ messages }: ChatRequest): unknown[] {
  return messages.filter(({ role }) => role === 'tool').map(({ content }): unknown => JSON.parse(content ?? ''));
}
