import { z } from 'zod';
import { MemdeskError } from '../../../shared/errors.ts';
import { type SecondLookItem, verdictSchema } from '../../../shared/schemas/second-look.ts';
import { isObject, readJson } from '../../../shared/text/read-json.ts';
import { Model } from '../../models/chat-model.ts';
import { type Advice, serverAt } from '../../models/chat-server.ts';
import type { ChecksEndpoint } from '../../models/checks-endpoint.ts';
import { INSTRUCTIONS } from './instructions.ts';

// One request to the chat endpoint.

/** Room for a batch even in a script that takes a token for each character, and for some thinking. */
const WINDOW = 16_384;

const ADVICE: Advice = {
  url: 'the setting checks.url',
  model: 'the setting checks.model',
  request: `that it takes ${WINDOW} tokens`,
  again: 'Memdesk will try again',
};

export function modelAt(endpoint: ChecksEndpoint): Model {
  const settings = { ...serverAt(endpoint.url, process.env), model: endpoint.model, window: WINDOW, advice: ADVICE };
  return new Model(settings, () => {
    endpoint.isRelayed = true;
  });
}

/** The reason comes before the verdict, so that a small model thinks first. */
const FORMAT = z.toJSONSchema(
  z.object({
    verdicts: z.array(
      z.object({
        id: z.string(),
        reason: z.string(),
        verdict: verdictSchema,
        fact_id: z.string().optional(),
        suggestion: z.string().optional(),
      }),
    ),
  }),
);

function jsonIn(text: string): unknown {
  const between = (open: string, close: string): string => text.slice(text.indexOf(open), text.lastIndexOf(close) + 1);
  for (const part of [text, between('{', '}')]) {
    try {
      return readJson(part);
    } catch {
      // Models also write a sentence around their JSON, with no fence.
    }
  }
  return undefined;
}

/** The entries of a reply, whatever they hold. What a model drafts while it thinks is not its answer. */
export function verdictsIn(reply: string): unknown[] {
  const answer = reply.split(/<\/think(?:ing)?>/).at(-1) ?? '';
  const json = /^\s*<think/.test(answer) ? undefined : jsonIn(answer);
  const verdicts = isObject(json) ? (json.verdicts ?? [json]) : json;
  return Array.isArray(verdicts) ? verdicts : [];
}

/** The model's verdicts on these items, and on no other. It throws if no whole reply comes. */
export async function askAbout(
  model: Model,
  items: SecondLookItem[],
  signal: AbortSignal,
  timeoutMs: number,
): Promise<unknown[]> {
  const late = new AbortController();
  const timer = setTimeout(() => late.abort(), timeoutMs).unref();
  const messages = [
    { role: 'system' as const, content: INSTRUCTIONS },
    { role: 'user' as const, content: JSON.stringify({ items }) },
  ];
  // Some hosted models refuse any temperature but their own.
  const parameters = model.settings.api === 'ollama' ? { temperature: 0 } : {};
  try {
    const { text } = await model.ask({ messages, parameters, format: FORMAT }, AbortSignal.any([signal, late.signal]));
    const ids = new Set(items.map(({ id }) => id));
    return verdictsIn(text).filter(
      (entry) => isObject(entry) && typeof entry.id === 'string' && ids.has(entry.id.trim()),
    );
  } catch (error) {
    if (!late.signal.aborted) throw error;
    throw new MemdeskError(
      'unavailable',
      `The server at ${model.settings.baseUrl} did not answer within ${Math.ceil(timeoutMs / 1000)} s. Name a quicker model with ${ADVICE.model}.`,
    );
  } finally {
    clearTimeout(timer);
  }
}
