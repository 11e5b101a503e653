import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { GitRepo } from '../../../server/testing/git-repo.ts';
import { emptied } from '../../support/other-makers.ts';
import type { Sandbox } from '../../support/sandbox.ts';
import { atMost, figure, percentile, table } from '../figures.ts';
import { MAIN_AGENT, OWNER } from '../generator/cast.ts';
import { HOW_TO_GET_LOCOMO } from '../locomo/read.ts';
import { type RealWords, realWords } from '../locomo/real-words.ts';
import type { Options } from '../options.ts';
import { copyInto, MEASURED_BUILD, measuredMemdesk, peakMegabytesIn } from '../serving.ts';
import { indexedStore } from './indexing.ts';

const PROMPTS = 60;
const WARM_UP = 3;
const TURNS_PER_SESSION = 10;
const PAUSE_MS = 50;
const TARGET = { times: 3, megabytes: 100 };

/** Node's arguments, and stdin. */
function timed({ folder, env }: Sandbox, args: string[], input = ''): { ms: number; stdout: string } {
  const start = performance.now();
  const { stdout, stderr } = spawnSync(process.execPath, args, { cwd: folder, env, input, encoding: 'utf8' });
  if (stderr) throw new Error(stderr);
  return { ms: performance.now() - start, stdout };
}

async function playSessions(sandbox: Sandbox, flags: string[], words: RealWords, label: string): Promise<string[]> {
  const [bare, prompts]: [number[], number[]] = [[], []];
  let withContext = 0;
  const eventOf = (turn: number, fields: object): string =>
    JSON.stringify({
      session_id: `${label} ${Math.floor(turn / TURNS_PER_SESSION)}`,
      cwd: join(sandbox.folder, 'repo'),
      ...fields,
    });
  const send = (turn: number, fields: object): ReturnType<typeof timed> =>
    timed(sandbox, [MEASURED_BUILD, 'hook', ...flags], eventOf(turn, fields));
  const prompt = (): object => ({ hook_event_name: 'UserPromptSubmit', prompt: words.question() });

  for (let turn = -WARM_UP; turn < PROMPTS; turn++) {
    if (turn % TURNS_PER_SESSION === 0) send(turn, { hook_event_name: 'SessionStart', source: 'startup' });
    await sleep(PAUSE_MS);
    const [node, hook] = [timed(sandbox, ['-e', '0']), send(turn, prompt())];
    send(turn, { hook_event_name: 'Stop', last_assistant_message: words.message() });
    if (turn < 0) continue;
    bare.push(node.ms);
    prompts.push(hook.ms);
    withContext += Number(hook.stdout.includes('Relevant retrieved memories'));
  }
  // Finding nothing is quick, and must not pass for speed.
  if (withContext * 2 < PROMPTS) throw new Error(`Only ${withContext} of ${PROMPTS} prompts were given memory.`);
  timed(sandbox, measuredMemdesk('hook', ...flags), eventOf(PROMPTS, prompt()));
  const [nodeMs, hookMs] = [percentile(bare, 50), percentile(prompts, 50)];
  return [
    label,
    figure(nodeMs),
    figure(hookMs),
    figure(percentile(prompts, 95)),
    atMost(hookMs / nodeMs, TARGET.times, 1),
    figure(peakMegabytesIn(sandbox), TARGET.megabytes),
  ];
}

/** A prompt's hook against a bare Node. The environment is empty, since extra certificates make any Node start slowly. */
export async function hook(given: Sandbox, { locomo }: Options): Promise<string[]> {
  if (!locomo) return [HOW_TO_GET_LOCOMO];
  const db = copyInto(given, await indexedStore(given, locomo, 'small'));
  const sandbox = emptied(given);
  const words = realWords(locomo);
  new GitRepo(join(sandbox.folder, 'repo')).commit('Begin', {
    'AGENTS.md': Array.from({ length: 200 }, words.message).join('\n\n'),
  });
  const flags = ['--db', db, '--agent', MAIN_AGENT.id, '--user', OWNER.id];

  const server = spawn(process.execPath, [MEASURED_BUILD, 'mcp', ...flags], {
    env: sandbox.env,
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'ping' })}\n`);
  await once(server.stdout, 'data');
  const connected = await playSessions(sandbox, flags, words, 'Beside the MCP server').finally(() =>
    server.stdin.end(),
  );
  await once(server, 'exit');
  const header = ['A prompt, 10,000 facts', '`node -e 0`, ms', 'p50, ms', 'p95, ms', 'Times as long', 'Peak RSS, MB'];
  return [table(header, [connected, await playSessions(sandbox, flags, words, 'Alone')])];
}
