import { MemdeskError } from '../../shared/errors.ts';
import type { Receipt } from '../../shared/routes/receipts.ts';
import type { Route } from '../../shared/routes/route.ts';
import type { RouteName } from '../../shared/routes/table.ts';
import { errorReplySchema } from '../../shared/schemas/errors.ts';
import { currentToken } from './token.ts';

/** Filled in by the build. */
declare const ROUTE_ADDRESSES: Record<RouteName, Pick<Route, 'method' | 'path'>>;

export interface Input {
  params?: Record<string, string>;
  query?: Record<string, string | number | boolean | undefined>;
  body?: unknown;
}

/** What Memdesk itself said. */
export type Answer = { reply: unknown } | { error: MemdeskError };

export function requestFor(name: RouteName, { params = {}, query = {}, body }: Input): Request {
  const { method, path } = ROUTE_ADDRESSES[name];
  const token = currentToken();
  if (!token || !/^[ -~]+$/.test(token)) throw new MemdeskError('unauthorized', 'This browser has no access token.');

  const filled = path.replace(/:(\w+)/g, (_, key: string) => encodeURIComponent(params[key] ?? ''));
  const address = new URL(filled, location.origin);
  for (const [key, value] of Object.entries(query)) {
    if (value !== undefined) address.searchParams.set(key, String(value));
  }
  const request = new Request(address, { method, ...encode(body) });
  request.headers.set('Authorization', `Bearer ${token}`);
  return request;
}

function encode(body: unknown): RequestInit {
  if (body === undefined) return {};
  if (body instanceof Blob) return { body, headers: { 'Content-Type': 'application/octet-stream' } };
  return { body: JSON.stringify(body), headers: { 'Content-Type': 'application/json' } };
}

/** Null for what is not Memdesk's, such as a proxy's error page. */
export function answerIn({ status, body }: Receipt): Answer | null {
  try {
    const reply: unknown = JSON.parse(body);
    if (status < 300) return { reply };
    const { code, message, details } = errorReplySchema.parse(reply).error;
    return { error: new MemdeskError(code, message, details) };
  } catch {
    return null;
  }
}

/** Null if no whole answer came. */
export async function exchange(request: Request, signal: AbortSignal): Promise<Answer | null> {
  try {
    const response = await fetch(request, { signal });
    return answerIn({ status: response.status, body: await response.text() });
  } catch {
    return null;
  }
}
