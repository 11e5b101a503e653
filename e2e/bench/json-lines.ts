import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { Sandbox } from '../support/sandbox.ts';

export interface LineProgram {
  /** One request at a time. */
  ask<Reply>(request: object): Promise<Reply>;
  close(): Promise<void>;
}

/** Starts a program that answers each line of JSON with another, until its input ends. */
export function startLineProgram(sandbox: Sandbox, command: string, args: string[]): LineProgram {
  const child = spawn(command, args, { cwd: sandbox.folder, env: sandbox.env, stdio: ['pipe', 'pipe', 'inherit'] });
  const closed = once(child, 'close');
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  return {
    async ask<Reply>(request: object) {
      child.stdin.write(`${JSON.stringify(request)}\n`);
      const line = await lines.next();
      if (line.done) throw new Error(`${[command, ...args].join(' ')} ended without answering.`);
      return JSON.parse(line.value) as Reply;
    },
    async close() {
      child.stdin.end();
      await closed;
    },
  };
}
