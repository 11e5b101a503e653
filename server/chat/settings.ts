import { MemdeskError } from '../../shared/errors.ts';
import { isOnThisMachine } from '../../shared/whereabouts.ts';
import type { Parameters, Template } from './template.ts';

export type Environment = Record<string, string | undefined>;

export interface ChatSettings {
  /** With no slash at its end. */
  baseUrl: string;
  api: 'ollama' | 'openai';
  /** By default the first that the server lists and runs itself. */
  model: string | undefined;
  key: string | undefined;
  system: string;
  tools: boolean;
  /** How many tokens the model reads and writes in one request. */
  window: number;
  parameters: Parameters;
}

const OLLAMA_PORT = '11434';
const DEFAULT_WINDOW = 4_096;
const DEFAULT_SYSTEM =
  'You are a helpful assistant with a long-term memory of the user. Use what you remember when it is relevant, and never invent a memory.';

/** Like Ollama, it takes a bare `host` or `host:port`. */
function urlOf(address: string): URL {
  const isBare = !address.includes('://');
  const text = isBare ? `http://${address}` : address;
  const url = URL.canParse(text) ? new URL(text) : undefined;
  // The address is not repeated, since it may hold a password.
  if (!url || !['http:', 'https:'].includes(url.protocol) || url.username || url.password || url.search)
    throw new MemdeskError(
      'invalid',
      'The base URL must look like http://127.0.0.1:11434 or https://HOST/v1, with no password or query. Put a key in MEMDESK_CHAT_API_KEY.',
    );
  if (isBare && !/:\d+(\/|$)/.test(address)) url.port = OLLAMA_PORT;
  // OLLAMA_HOST is also where the server listens.
  if (url.hostname === '0.0.0.0') url.hostname = '127.0.0.1';
  return url;
}

/** OpenAI's key is often set for other programs, so no third party is sent it. */
function keyFor(url: URL, env: Environment): string | undefined {
  const mayHaveOpenAiKey = url.origin === 'https://api.openai.com' || isOnThisMachine(url.href);
  const key = (env.MEMDESK_CHAT_API_KEY || (mayHaveOpenAiKey ? env.OPENAI_API_KEY : ''))?.trim();
  if (key && /[^ -~]/.test(key))
    throw new MemdeskError('invalid', 'The API key holds a line break or another odd character. Copy it again.');
  return key || undefined;
}

/** A flag wins over the template, and the template over the environment. */
export function settingsFrom(
  flags: { baseUrl?: string | undefined; model?: string | undefined },
  template: Template,
  env: Environment,
): ChatSettings {
  const url = urlOf(
    (flags.baseUrl ?? (template.base_url || env.MEMDESK_CHAT_URL || env.OLLAMA_HOST || '127.0.0.1')).trim(),
  );
  const baseUrl = url.origin + url.pathname.replace(/\/+$/, '');
  return {
    baseUrl,
    api: baseUrl.endsWith('/v1') ? 'openai' : 'ollama',
    model: flags.model || template.model || env.MEMDESK_CHAT_MODEL || env.OLLAMA_MODEL || undefined,
    key: keyFor(url, env),
    system: template.system ?? DEFAULT_SYSTEM,
    tools: template.tools ?? true,
    window: template.parameters.num_ctx ?? DEFAULT_WINDOW,
    parameters: template.parameters,
  };
}
