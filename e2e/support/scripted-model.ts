import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

export interface ChatRequest {
  messages: { role: string; content: string | null }[];
  tools?: { function: { name: string } }[];
  stream?: boolean;
}

/** Words for the user, or a call of a tool. */
export type Reply = string | { tool: string; args: object };

export interface ScriptedModel {
  /** As `127.0.0.1:PORT`. */
  address: string;
  /** Decides each reply. */
  script: (request: ChatRequest) => Reply | Promise<Reply>;
  stop(): void;
}

function completionOf(reply: Reply, { messages, stream }: ChatRequest): object {
  const isText = typeof reply === 'string';
  const call = !isText && { name: reply.tool, arguments: JSON.stringify(reply.args) };
  const message = call
    ? { content: null, tool_calls: [{ index: 0, id: `call_${messages.length}`, type: 'function', function: call }] }
    : { content: reply };
  return {
    id: 'scripted',
    object: stream ? 'chat.completion.chunk' : 'chat.completion',
    created: 0,
    model: 'scripted',
    choices: [
      {
        index: 0,
        [stream ? 'delta' : 'message']: { role: 'assistant', ...message },
        finish_reason: isText ? 'stop' : 'tool_calls',
      },
    ],
  };
}

/** An OpenAI-compatible endpoint on loopback. */
export async function startScriptedModel(): Promise<ScriptedModel> {
  const server = createServer((request, response) => {
    if (request.url !== '/v1/chat/completions') return void response.writeHead(404).end();
    const answer = async (): Promise<void> => {
      const chat = (await json(request)) as ChatRequest;
      const body = JSON.stringify(completionOf(await model.script(chat), chat));
      response.writeHead(200, { 'content-type': chat.stream ? 'text/event-stream' : 'application/json' });
      response.end(chat.stream ? `data: ${body}\n\ndata: [DONE]\n\n` : body);
    };
    // A script that throws fails the test as an unhandled rejection.
    void answer().finally(() => response.end());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const model: ScriptedModel = {
    address: `127.0.0.1:${(server.address() as AddressInfo).port}`,
    script: () => 'Nothing is scripted.',
    stop: () => server.close().closeAllConnections(),
  };
  return model;
}
