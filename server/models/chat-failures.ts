import { MemdeskError } from '../../shared/errors.ts';
import { capitalised, quoted, shorten } from '../../shared/text/text.ts';
import { type NoAnswer, withoutKey } from '../net/request.ts';
import { waitAskedFor } from '../net/retry.ts';
import { codeOf } from '../store/connection/failures.ts';
import type { Advice, ModelSettings } from './chat-server.ts';

const FOR_CHAT: Advice = {
  url: '--base-url',
  model: '--model',
  request: "the template's parameters and num_ctx",
  again: 'ask again',
};

const checkUrl = ({ url }: Advice): string =>
  `Check ${url}: one that ends in /v1 is OpenAI-compatible, and any other is Ollama.`;

/** What the server said, for a message. */
function saying({ key }: ModelSettings, said: string): string {
  const text = shorten(withoutKey(said, key).replace(/\s+/g, ' ').trim(), 300);
  return text && ` (${text})`;
}

export function noServer(settings: ModelSettings, { cause, message }: NoAnswer): MemdeskError {
  const start = settings.api === 'ollama' ? 'Start it with "ollama serve"' : 'Start the server';
  return new MemdeskError(
    'unavailable',
    `Nothing answers at ${settings.baseUrl}${saying(settings, codeOf(cause) || message)}. ${start}, or name another with ${(settings.advice ?? FOR_CHAT).url}.`,
  );
}

export function noModel(
  { baseUrl, advice = FOR_CHAT }: ModelSettings,
  model: string | undefined,
  known: string[],
): MemdeskError {
  const missing = model ? `has no model ${quoted(model)}` : 'lists no chat model';
  const choice =
    known.length > 0
      ? `Use ${advice.model} with one of ${known.slice(0, 8).join(', ')}`
      : `Name one with ${advice.model}`;
  return new MemdeskError(
    'not_found',
    `The server at ${baseUrl} ${missing}. ${choice}, or on Ollama run "ollama pull ${model ?? 'llama3.2'}".`,
  );
}

export function onlyCloudModels({ baseUrl }: ModelSettings, known: string[]): MemdeskError {
  return new MemdeskError(
    'not_found',
    `The server at ${baseUrl} lists only cloud models, so nothing was sent. Run "ollama pull llama3.2" for one that keeps your memory on this machine, or name one of ${known.slice(0, 8).join(', ')} with --model.`,
  );
}

export function brokenStream(settings: ModelSettings, said = ''): MemdeskError {
  return new MemdeskError(
    'unavailable',
    `The reply broke off before its end${saying(settings, said)}. Check that the server is still running, then ${(settings.advice ?? FOR_CHAT).again}.`,
  );
}

export function notAChatServer({ baseUrl, advice = FOR_CHAT }: ModelSettings): MemdeskError {
  return new MemdeskError(
    'unavailable',
    `The server at ${baseUrl} did not answer as a chat server does. ${checkUrl(advice)}`,
  );
}

function nextStep(response: Response, advice: Advice): string {
  const { status } = response;
  if (status === 401 || status === 403) return 'Put a valid key in MEMDESK_CHAT_API_KEY.';
  if (status === 429) {
    const seconds = Math.ceil((waitAskedFor(response) ?? 0) / 1000);
    return `It has too many requests. Wait ${seconds > 0 ? `${seconds} s` : 'a moment'}, then ${advice.again}.`;
  }
  if (status >= 500)
    return `${capitalised(advice.again)}. If it goes on failing, read the server's log, or try a smaller model.`;
  return [400, 413, 422].includes(status) ? `Check the model, and ${advice.request}.` : checkUrl(advice);
}

export function refused(settings: ModelSettings, response: Response, said: string): MemdeskError {
  return new MemdeskError(
    'unavailable',
    `The server at ${settings.baseUrl} answered ${response.status}${saying(settings, said)}. ${nextStep(response, settings.advice ?? FOR_CHAT)}`,
  );
}
