import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import type { Sandbox } from './sandbox.ts';

export interface Bridge {
  /** Gives the request's result, and throws on an error reply. One request at a time. */
  ask(request: object): Promise<unknown>;
  /** Closes its input, and gives what it wrote to stderr. */
  end(): Promise<string>;
}

/** A `memdesk bridge` process that holds one conversation, as the Hermes plugin would. */
export function startBridge(sandbox: Sandbox, bin: string, db: string, conversation: object): Bridge {
  const child = spawn(process.execPath, [bin, 'bridge', '--db', db], { cwd: sandbox.folder, env: sandbox.env });
  const ended = Promise.all([text(child.stderr), once(child, 'close')]);
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  let id = 0;
  return {
    async ask(request) {
      child.stdin.write(`${JSON.stringify({ id: ++id, conversation, ...request })}\n`);
      const line = await lines.next();
      if (line.done) throw new Error(`The bridge ended without a reply:\n${(await ended)[0]}`);
      const { result, error } = JSON.parse(line.value) as { result?: unknown; error?: { message: string } };
      if (error) throw new Error(`The bridge replied: ${error.message}`);
      return result;
    },
    async end() {
      child.stdin.end();
      return (await ended)[0];
    },
  };
}
