import { type ChildProcess, spawn } from 'node:child_process';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { ROOT } from '../setup/commands.js';
import { venvProgram } from '../setup/python.js';
import type { Sandbox } from './sandbox.ts';

/** Calls a hook of one provider instance. It throws if the hook does. */
export type Hooks = <Result = string>(hook: string, args?: unknown[], kwargs?: object) => Promise<Result>;

/** A Python process that holds the installed plugin as Hermes would. */
export interface PluginHost {
  process: ChildProcess;
  agent(name: string): Hooks;
  state(): Promise<{ children: number[]; threads: number; socket_events: string[] }>;
  /** The process id of the one bridge. */
  child(): Promise<number>;
}

export function startPluginHost(sandbox: Sandbox, home: string): PluginHost {
  const driver = join(ROOT, 'e2e/python/drive_plugin.py');
  const python = spawn(venvProgram('python'), [driver, join(home, 'plugins')], { env: sandbox.env });
  let errors = '';
  python.stderr.on('data', (chunk) => {
    errors += String(chunk);
  });
  const replies = createInterface({ input: python.stdout })[Symbol.asyncIterator]();

  const agent =
    (name: string): Hooks =>
    async <Result>(hook: string, args: unknown[] = [], kwargs: object = {}) => {
      python.stdin.write(`${JSON.stringify({ agent: name, hook, args, kwargs })}\n`);
      const reply = await replies.next();
      if (reply.done) throw new Error(`${hook} ended the plugin's process:\n${errors}`);
      return JSON.parse(reply.value) as Result;
    };
  const state: PluginHost['state'] = () => agent('')('state');
  const child = async (): Promise<number> => {
    const [pid, ...others] = (await state()).children;
    if (pid === undefined || others.length > 0) throw new Error(`There is not exactly one bridge.\n${errors}`);
    return pid;
  };
  return { process: python, agent, state, child };
}
