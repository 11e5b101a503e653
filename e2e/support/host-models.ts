// A stand-in for the model of each coding host, in that host's own protocol.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import type { Reply } from './scripted-model.ts';

type Events = (reply: Reply, id: string) => object[];

const anthropic: Events = (reply, id) => {
  const isText = typeof reply === 'string';
  const usage = { input_tokens: 1, output_tokens: 1 };
  const content_block = isText
    ? { type: 'text', text: '' }
    : { type: 'tool_use', id, name: `mcp__memdesk__${reply.tool}`, input: {} };
  const delta = isText
    ? { type: 'text_delta', text: reply }
    : { type: 'input_json_delta', partial_json: JSON.stringify(reply.args) };
  return [
    {
      type: 'message_start',
      message: { id, type: 'message', role: 'assistant', model: 'stand-in', content: [], usage },
    },
    { type: 'content_block_start', index: 0, content_block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: isText ? 'end_turn' : 'tool_use' }, usage },
    { type: 'message_stop' },
  ];
};

const responses: Events = (reply, id) => {
  const item =
    typeof reply === 'string'
      ? { type: 'message', role: 'assistant', id, content: [{ type: 'output_text', text: reply }] }
      : {
          type: 'function_call',
          call_id: id,
          namespace: 'mcp__memdesk',
          name: reply.tool,
          arguments: JSON.stringify(reply.args),
        };
  const usage = { input_tokens: 5_000, output_tokens: 1, total_tokens: 5_001 };
  return [
    { type: 'response.created', response: { id } },
    { type: 'response.output_item.done', item },
    { type: 'response.completed', response: { id, usage } },
  ];
};

const gemini: Events = (reply) => {
  const part =
    typeof reply === 'string'
      ? { text: reply }
      : { functionCall: { name: `mcp_memdesk_${reply.tool}`, args: reply.args } };
  return [{ candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }] }];
};

const PROTOCOLS: [RegExp, Events][] = [
  [/^\/v1\/messages(?:\?|$)/, anthropic],
  [/^\/v1\/responses$/, responses],
  [/:(?:streamG|g)enerateContent/, gemini],
];

export interface HostModel {
  url: string;
  /** The body of each request so far. */
  requests: string[];
  /** What it will answer, in order. After those it answers with `otherwise`. */
  replies: Reply[];
  otherwise: string;
  /** It is also the hosts' proxy, and refuses every address that they ask it for. */
  refused: string[];
  stop(): void;
}

export async function startHostModel(): Promise<HostModel> {
  const server = createServer((request, response) => {
    const { url = '' } = request;
    if (!url.startsWith('/')) model.refused.push(url);
    const [, eventsOf] = PROTOCOLS.find(([path]) => path.test(url)) ?? [];
    if (!eventsOf) return void response.writeHead(404).end();
    void text(request).then((body) => {
      const events = eventsOf(model.replies.shift() ?? model.otherwise, `reply_${model.requests.push(body)}`);
      if (url.includes(':generateContent'))
        return response.setHeader('content-type', 'application/json').end(JSON.stringify(events[0]));
      const lines = events.map(
        (event) => `${'type' in event ? `event: ${String(event.type)}\n` : ''}data: ${JSON.stringify(event)}\n\n`,
      );
      return response.setHeader('content-type', 'text/event-stream').end(lines.join(''));
    });
  }).on('connect', (request, socket) => {
    model.refused.push(request.url ?? '');
    socket.destroy();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const model: HostModel = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests: [],
    replies: [],
    otherwise: 'Understood.',
    refused: [],
    stop: () => server.close().closeAllConnections(),
  };
  return model;
}
