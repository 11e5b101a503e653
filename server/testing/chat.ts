import { randomUUID } from 'node:crypto';
import { createInterface } from 'node:readline';
import { PassThrough } from 'node:stream';
import { onTestFinished } from 'vitest';
import type { ToolResult } from '../agent/tools/call.ts';
import { serveBridge } from '../hosts/hermes/bridge.ts';
import { readyAccess } from '../store/connection/access.ts';
import type { Desk } from './desk.ts';

interface Reply<Result> {
  id: number;
  result: Result;
  error?: { code: string; message: string };
}

/** A conversation with Sage through the real bridge, as the Hermes plugin holds one. By default it is Ada's, on Telegram. */
export class Chat {
  private readonly input = new PassThrough();
  private readonly waiting = new Map<number, (reply: Reply<never>) => void>();
  private nextId = 1;
  readonly warnings: string[] = [];
  conversation: Record<string, unknown>;

  constructor({ store }: Desk, conversation: Record<string, unknown> = {}) {
    this.conversation = {
      session_id: randomUUID(),
      platform: 'telegram',
      user_id: '1',
      agent: 'sage',
      ...conversation,
    };
    const output = new PassThrough();
    createInterface({ input: output }).on('line', (line) => {
      const reply = JSON.parse(line) as Reply<never>;
      this.waiting.get(reply.id)?.(reply);
    });
    const failures: unknown[] = [];
    const served = serveBridge({
      input: this.input,
      output,
      open: async () => readyAccess(() => store),
      onIdle() {},
      onError: (error) => failures.push(error),
      onWarning: (warning) => this.warnings.push(warning),
    });
    onTestFinished(async () => {
      this.input.end();
      await served;
      if (failures.length > 0) throw failures[0];
    });
  }

  send<Result>(method: string, fields: object = {}): Promise<Reply<Result>> {
    const id = this.nextId++;
    this.input.write(`${JSON.stringify({ id, method, conversation: this.conversation, ...fields })}\n`);
    return new Promise((resolve) => this.waiting.set(id, resolve));
  }

  async recall(query: string, afresh = false): Promise<string> {
    return (await this.send<{ text: string }>('recall', { query, afresh })).result.text;
  }

  async turn(user: string, assistant = 'I see.'): Promise<number[]> {
    return (await this.send<{ message_ids: number[] }>('capture', { turn_id: randomUUID(), user, assistant })).result
      .message_ids;
  }

  async tool(name: string, args: object = {}): Promise<ToolResult> {
    return (await this.send<ToolResult>('tool', { name, args })).result;
  }
}
