import { z } from 'zod';
import { parseStored } from '../../shared/text/parse-stored.ts';
import { type Api, asFunctions, endOf } from './chat-api.ts';

const callSchema = z
  .object({ id: z.string().optional(), function: z.object({ name: z.string(), arguments: z.unknown().optional() }) })
  .transform((call) => ({
    id: call.id,
    name: call.function.name,
    args: JSON.stringify(call.function.arguments ?? {}),
  }));

/** Ollama's own API, which streams a JSON object a line, and is the only one that takes `num_ctx`. */
export const OLLAMA: Api = {
  chatPath: '/api/chat',
  modelsPath: '/api/tags',
  models: z
    .object({ models: z.array(z.object({ name: z.string(), remote_host: z.string().nullish() })) })
    .transform(({ models }) => models.map(({ name, remote_host }) => ({ name, isRelayed: Boolean(remote_host) }))),
  body: (model, { messages, parameters, tools, format }) => ({
    model,
    stream: true,
    messages: messages.map(({ role, content, calls, answers }) => ({
      role,
      content,
      tool_calls: calls?.map(({ name, args }) => ({ function: { name, arguments: parseStored(args) } })),
      tool_name: answers?.name,
    })),
    options: parameters,
    tools: asFunctions(tools),
    format,
  }),
  payloadOf: (line) => line.trim() || undefined,
  piece: z
    .object({
      message: z.object({ content: z.string().nullish(), tool_calls: z.array(callSchema).nullish() }).nullish(),
      done: z.boolean().optional(),
      done_reason: z.string().nullish(),
    })
    .transform(({ message, done, done_reason }) => ({
      text: message?.content,
      calls: message?.tool_calls ?? [],
      end: done ? endOf(done_reason) : undefined,
    })),
};
