import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

export type ChatApi = 'ollama' | 'openai';

export interface SeenRequest extends Record<string, unknown> {
  authorization: string | undefined;
  messages: ({ role: string; content: string } & Record<string, unknown>)[];
}

/** A whole reply, a failure, or a reply that calls a tool or ends badly. */
export type Step =
  | string
  | { status: number; error: string }
  | { text?: string; call?: { name: string; args: object }; ending?: 'cut' | 'early' | 'error' | 'never' };

export interface ChatServer {
  url: string;
  /** The next replies, in order. */
  script: Step[];
  /** The reply when the script has none left. By default it says "Fine." */
  otherwise(request: SeenRequest): Step | Promise<Step>;
  requests: SeenRequest[];
  stop(): void;
}

const event = (delta: object, finish_reason?: string): string =>
  `data: ${JSON.stringify({ choices: [{ delta, finish_reason }] })}\r\n\r\n`;
const line = (value: object): string => `${JSON.stringify(value)}\n`;

const WIRE = {
  ollama: {
    text: (content: string) => line({ message: { content }, done: false }),
    call: (name: string, args: object) => line({ message: { tool_calls: [{ function: { name, arguments: args } }] } }),
    error: (error: string) => line({ error }),
    end: line({ done: true, done_reason: 'stop' }),
  },
  openai: {
    text: (content: string) => `: keep-alive\n\n${event({ content })}`,
    call: (name: string, args: object) =>
      [{ name }, { arguments: '{' }, { arguments: JSON.stringify(args).slice(1) }]
        .map((part, at) => event({ tool_calls: [{ index: 0, ...(at === 0 && { id: 'call_1' }), function: part }] }))
        .join(''),
    error: (message: string) => `data: ${JSON.stringify({ error: { message } })}\n\n`,
    end: `${event({}, 'stop')}data: [DONE]\n\n`,
  },
};

function play(api: ChatApi, step: Step, response: ServerResponse): void {
  if (typeof step === 'string') return play(api, { text: step }, response);
  if ('status' in step) {
    const error = api === 'ollama' ? step.error : { message: step.error };
    return void response.writeHead(step.status, { 'retry-after': '7' }).end(JSON.stringify({ error }));
  }
  const { text = '', call, ending } = step;
  const wire = WIRE[api];
  const body = (text.match(/.{1,5}/gs) ?? []).map(wire.text).join('') + (call ? wire.call(call.name, call.args) : '');
  response.write(body, () => {
    if (ending === 'cut') response.socket?.end();
    else if (ending === 'error') response.end(wire.error('out of memory'));
    else if (ending !== 'never') response.end(ending === 'early' ? '' : wire.end);
  });
}

/** A scripted model server on loopback, which lists an embedding model and `tiny`. Given `tags`, it lists those, as Ollama does. */
export async function startChatServer(
  api: ChatApi,
  tags?: { name: string; remote_host?: string }[],
): Promise<ChatServer> {
  const [script, requests]: [Step[], SeenRequest[]] = [[], []];
  const names = tags?.map(({ name }) => name) ?? ['nomic-embed-text', 'tiny'];
  const [modelsPath, chatPath] = api === 'ollama' ? ['/api/tags', '/api/chat'] : ['/v1/models', '/v1/chat/completions'];
  const models = api === 'ollama' ? { models: names.map((name) => ({ name })) } : { data: names.map((id) => ({ id })) };
  const server = createServer((request, response) => {
    if (tags && request.url === '/api/tags') return void response.end(JSON.stringify({ models: tags }));
    if (request.url === modelsPath) return void response.end(JSON.stringify(models));
    if (request.url !== chatPath) return void response.writeHead(404).end('404 page not found');
    void json(request).then(async (body) => {
      const seen = { ...(body as SeenRequest), authorization: request.headers.authorization };
      requests.push(seen);
      play(api, script.shift() ?? (await chat.otherwise(seen)), response);
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const chat: ChatServer = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${api === 'openai' ? '/v1' : ''}`,
    script,
    otherwise: () => 'Fine.',
    requests,
    stop: () => server.close().closeAllConnections(),
  };
  return chat;
}
