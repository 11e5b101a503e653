import { NoAnswer, openStream, TooLate } from './request.ts';

const MOST_REDIRECTS = 10;

interface Limits {
  /** How long the server may send nothing. A slow download is never cut short. */
  stallMs: number;
  mostBytes: number;
  /** `size` is `null` if the server does not say. */
  onBytes(bytes: number, size: number | null): void;
}

export interface Download {
  body: Buffer;
  /** Of the first answer, which may have been a redirect. */
  firstHeaders: Headers;
}

export class Refused extends Error {
  constructor(readonly status: number) {
    super(`answered ${status}`);
  }
}

export class TooLarge extends Error {}

/** Never from https to http. */
function redirectOf({ status, headers }: Response, from: URL): URL | undefined {
  const location = status >= 300 && status < 400 && headers.get('location');
  const to = location && URL.canParse(location, from.href) ? new URL(location, from) : undefined;
  return to && ['https:', from.protocol].includes(to.protocol) ? to : undefined;
}

/** One block goes back to the system when it is freed, and thousands of kept chunks do not. */
async function bodyOf({ headers, body }: Response, limits: Limits, onChunk: () => void): Promise<Buffer> {
  const size = headers.has('content-encoding') ? 0 : Number(headers.get('content-length'));
  if (size > limits.mostBytes) throw new TooLarge();
  let [block, bytes] = [Buffer.alloc(size), 0];
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
    onChunk();
    const end = bytes + chunk.length;
    if (end > limits.mostBytes) throw new TooLarge();
    if (end > block.length) block = Buffer.concat([block], Math.min(2 * end, limits.mostBytes));
    block.set(chunk, bytes);
    bytes = end;
    limits.onBytes(bytes, size || null);
  }
  return block.subarray(0, bytes);
}

/**
 * A public file. Redirects are followed, since neither memory nor a key is sent.
 * It fails only with `Refused`, `TooLarge`, `TooLate` or `NoAnswer`.
 */
export async function download(address: string, limits: Limits): Promise<Download> {
  const stop = new AbortController();
  const { signal } = stop;
  const stall = setTimeout(() => stop.abort(), limits.stallMs);
  try {
    let url = new URL(address);
    let response = await openStream({ url, signal });
    const firstHeaders = response.headers;
    for (let redirects = 0; response.status !== 200; redirects += 1) {
      const next = redirectOf(response, url);
      if (!next || redirects === MOST_REDIRECTS) throw new Refused(response.status);
      await response.body?.cancel();
      stall.refresh();
      url = next;
      response = await openStream({ url, signal });
    }
    return { body: await bodyOf(response, limits, () => stall.refresh()), firstHeaders };
  } catch (error) {
    if (signal.aborted) throw new TooLate();
    throw [Refused, TooLarge, NoAnswer].some((known) => error instanceof known)
      ? error
      : new NoAnswer(error, undefined);
  } finally {
    clearTimeout(stall);
    stop.abort();
  }
}
