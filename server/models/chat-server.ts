import { MemdeskError } from '../../shared/errors.ts';
import { isOnThisMachine } from '../../shared/whereabouts.ts';

export type Environment = Record<string, string | undefined>;

interface ChatServer {
  /** With no slash at its end. */
  baseUrl: string;
  api: 'ollama' | 'openai';
  key: string | undefined;
}

/** The words by which a failure's message says what to change, and what comes next. */
export interface Advice {
  url: string;
  model: string;
  /** What else to check if a request is refused. */
  request: string;
  again: string;
}

export interface ModelSettings extends ChatServer {
  /** By default, the flags of `memdesk chat`. */
  advice?: Advice;
  /** By default the first that the server lists and runs itself. */
  model: string | undefined;
  /** How many tokens the model reads and writes in one request. */
  window: number;
}

const OLLAMA_PORT = '11434';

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

export function serverAt(address: string, env: Environment): ChatServer {
  const url = urlOf(address);
  const baseUrl = url.origin + url.pathname.replace(/\/+$/, '');
  return { baseUrl, api: baseUrl.endsWith('/v1') ? 'openai' : 'ollama', key: keyFor(url, env) };
}
