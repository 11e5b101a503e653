import { z } from 'zod';
import { type Api, asFunctions, endOf } from './chat-api.ts';
import type { Parameters } from './parameters.ts';

/** OpenAI refuses a request with a parameter that it does not know. */
const SHARED_PARAMETERS = ['temperature', 'top_p', 'seed', 'stop', 'presence_penalty', 'frequency_penalty'];
const STREAM_END = JSON.stringify({ choices: [], done: true });

const text = z
  .string()
  .nullish()
  .transform((value) => value ?? '');

const callSchema = z
  .object({ index: z.int().optional(), id: text, function: z.object({ name: text, arguments: text }).optional() })
  .transform(({ index, id, function: part }) => ({ index, id, name: part?.name, args: part?.arguments }));

const choiceSchema = z.object({
  delta: z.object({ content: text, tool_calls: z.array(callSchema).nullish() }).nullish(),
  finish_reason: text,
});

function sampling({ num_predict = 0, ...parameters }: Parameters): object {
  const shared = Object.entries(parameters).filter(([name]) => SHARED_PARAMETERS.includes(name));
  return { ...Object.fromEntries(shared), ...(num_predict > 0 && { max_tokens: num_predict }) };
}

/** Chat completions, streamed as server-sent events. */
export const OPENAI: Api = {
  chatPath: '/chat/completions',
  modelsPath: '/models',
  models: z
    .object({ data: z.array(z.object({ id: z.string() })).nullable() })
    .transform(({ data }) => (data ?? []).map(({ id }) => ({ name: id, isRelayed: false }))),
  body: (model, { messages, parameters, tools, format }) => ({
    model,
    stream: true,
    messages: messages.map(({ role, content, calls, answers }) => ({
      role,
      content,
      tool_calls: calls?.map(({ id, name, args }) => ({ id, type: 'function', function: { name, arguments: args } })),
      tool_call_id: answers?.id,
    })),
    ...sampling(parameters),
    tools: asFunctions(tools),
    response_format: format && { type: 'json_schema', json_schema: { name: 'answer', schema: format } },
  }),
  payloadOf(line) {
    const data = line.startsWith('data:') ? line.slice('data:'.length).trim() : '';
    return data === '[DONE]' ? STREAM_END : data || undefined;
  },
  piece: z
    .object({ choices: z.array(choiceSchema).nullish(), done: z.boolean().optional() })
    .transform(({ choices, done }) => {
      const choice = choices?.[0];
      return {
        text: choice?.delta?.content,
        calls: choice?.delta?.tool_calls ?? [],
        end: done || choice?.finish_reason ? endOf(choice?.finish_reason) : undefined,
      };
    }),
};
