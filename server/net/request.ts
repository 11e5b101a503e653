import { messageOf } from '../../shared/errors.ts';
import { parseStored } from '../../shared/text/parse-stored.ts';

// The server's only way out to the network.

interface Outgoing {
  url: string | URL;
  /** Posted as JSON. A request without one is a GET. */
  body?: object | undefined;
  /** Sent as a bearer token. */
  key?: string | undefined;
  signal?: AbortSignal | undefined;
}

export interface Reply {
  /** Its body has been read. */
  response: Response;
  /** `undefined` if the body is not JSON. */
  json: unknown;
}

/** For any text from a server that goes into a message. Some repeat the key that they were sent. */
export function withoutKey(text: string, key: string | undefined, mark = '[key]'): string {
  return key ? text.replaceAll(key, mark) : text;
}

/** The connection failed, broke or was stopped. The message says why, and never holds the key. */
export class NoAnswer extends Error {
  constructor(error: unknown, key: string | undefined) {
    // The message of fetch's own error is always "fetch failed".
    const cause = error instanceof Error ? (error.cause ?? error) : error;
    super(withoutKey(messageOf(cause), key), { cause });
  }
}

/** The whole reply did not come within the time allowed. */
export class TooLate extends Error {}

/** Gives the response as soon as its head has come, whatever its status, so that its body can be streamed. */
export function openStream({ url, body, key, signal }: Outgoing, accept = '*/*'): Promise<Response> {
  return fetch(url, {
    ...(body && { method: 'POST', body: JSON.stringify(body) }),
    headers: {
      accept,
      ...(body && { 'content-type': 'application/json' }),
      ...(key && { authorization: `Bearer ${key}` }),
    },
    // Memory and keys go to the address that the person named, and to no other.
    redirect: 'manual',
    signal: signal ?? null,
  }).catch((error: unknown) => {
    throw new NoAnswer(error, key);
  });
}

/** Gives the whole reply, whatever its status. It fails only with `NoAnswer` or `TooLate`. */
export async function request(outgoing: Outgoing, timeoutMs: number): Promise<Reply> {
  // Inside `AbortSignal.any`, a signal from `AbortSignal.timeout` may be collected before it fires.
  const late = new AbortController();
  const timer = setTimeout(() => late.abort(), timeoutMs);
  const signal = outgoing.signal ? AbortSignal.any([outgoing.signal, late.signal]) : late.signal;
  try {
    const response = await openStream({ ...outgoing, signal }, 'application/json');
    return { response, json: parseStored(await response.text()) };
  } catch (error) {
    if (late.signal.aborted) throw new TooLate();
    throw error instanceof NoAnswer ? error : new NoAnswer(error, outgoing.key);
  } finally {
    clearTimeout(timer);
  }
}
