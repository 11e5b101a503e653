import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';

/** A temporary folder, and an environment in which a program finds none of the real user's files or settings. */
export interface Sandbox {
  folder: string;
  env: NodeJS.ProcessEnv;
  /** Writes a file in the folder and returns its path. Anything but text or bytes is written as JSON. */
  write(name: string, content: string | Uint8Array | object): string;
}

export function createSandbox(folder: string): Sandbox {
  const home = join(folder, 'home');
  mkdirSync(home);
  const inherited = Object.entries(process.env).filter(
    ([name]) =>
      !/^(MEMDESK_|HERMES_|HONCHO_|CLAUDE_|CODEX_|GEMINI_|OPENCLAW_|AGENT_MEMORY_|MEMORY_FILE_PATH$|XDG_|FORCE_COLOR$)/.test(
        name,
      ),
  );
  return {
    folder,
    env: {
      ...Object.fromEntries(inherited),
      HOME: home,
      USERPROFILE: home,
      APPDATA: join(home, '.config'),
      XDG_CONFIG_HOME: join(home, '.config'),
      HERMES_HOME: join(home, '.hermes'),
    },
    write(name, content) {
      const path = join(folder, name);
      const raw = typeof content === 'string' || content instanceof Uint8Array;
      writeFileSync(path, raw ? content : JSON.stringify(content, null, 2));
      return path;
    },
  };
}

export interface RunOptions {
  input?: string | Uint8Array;
  env?: NodeJS.ProcessEnv;
  timeoutMs?: number;
}

export interface Outcome {
  code: number | null;
  stdout: string;
  stderr: string;
}

export interface Program {
  /** Runs to the end, whatever the exit code. */
  run(args: string[], options?: RunOptions): Promise<Outcome>;
  /** Returns stdout, and throws unless the exit code is 0. */
  output(args: string[], options?: RunOptions): Promise<string>;
  /** Like `output`, with `--json` added and the result parsed. */
  json<Result = unknown>(args: string[], options?: RunOptions): Promise<Result>;
}

/** A command that runs inside the sandbox, always with `leadingArgs` first. */
export function program(sandbox: Sandbox, command: string, ...leadingArgs: string[]): Program {
  const run: Program['run'] = async (args, { input, env, timeoutMs = 80_000 } = {}) => {
    const child = spawn(command, [...leadingArgs, ...args], {
      cwd: sandbox.folder,
      env: { ...sandbox.env, ...env },
      timeout: timeoutMs,
    });
    // A program may refuse its input and exit before it has read all of it.
    child.stdin.on('error', () => {}).end(input);
    const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
    return { code: child.exitCode, stdout, stderr };
  };

  const output: Program['output'] = async (args, options) => {
    const { code, stdout, stderr } = await run(args, options);
    if (code === 0) return stdout;
    throw new Error(`${[command, ...leadingArgs, ...args].join(' ')} exited with ${code}:\n${stderr}${stdout}`);
  };

  return {
    run,
    output,
    json: async <Result>(args: string[], options?: RunOptions) =>
      JSON.parse(await output([...args, '--json'], options)) as Result,
  };
}
