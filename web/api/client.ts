import { MemdeskError } from '../../shared/errors.ts';
import { type RouteInput, type RouteName, type RouteReply, routes } from '../../shared/routes/table.ts';
import { type Conflict, type ErrorCode, errorReplySchema } from '../../shared/schemas/errors.ts';
import { currentToken } from './token.ts';

interface Input {
  params?: Record<string, string>;
  query?: Record<string, string | number | boolean | undefined>;
  body?: unknown;
}

const writeListeners = new Set<() => void>();

/** Calls `listener` as each of this page's writes is sent, and again as it ends. */
export function onWrite(listener: () => void): void {
  writeListeners.add(listener);
}

/** Calls a route of the API. A Blob body is sent as its bytes. Every failure is a MemdeskError. */
export function call<Name extends RouteName>(name: Name, input: RouteInput<Name>): Promise<RouteReply<Name>>;
export async function call(name: RouteName, input: Input): Promise<unknown> {
  const { method, path } = routes[name];
  const token = currentToken();
  if (!token || !/^[ -~]+$/.test(token)) throw new MemdeskError('unauthorized', 'This browser has no access token.');

  const request = new Request(addressOf(path, input), { method, ...encode(input.body) });
  request.headers.set('Authorization', `Bearer ${token}`);
  // The page notes a visit by itself, which must not take the place of the person's last act.
  const isAct = method !== 'GET' && name !== 'noteVisit';
  const announce = (): void => writeListeners.forEach((listener) => isAct && listener());
  announce();
  const response = await fetch(request)
    .catch(() => {
      throw new MemdeskError(
        'unavailable',
        'Memdesk is not answering. Start "memdesk serve" again, as you did before.',
      );
    })
    .finally(announce);
  const reply: unknown = await response.json().catch(() => undefined);
  if (response.ok && reply !== undefined) return reply;

  const error = errorReplySchema.safeParse(reply).data?.error;
  if (error) throw new MemdeskError(error.code, error.message, error.details);
  throw new MemdeskError('internal', `The server's reply could not be read (HTTP ${response.status}). Try again.`);
}

export function hasCode(error: unknown, code: ErrorCode): boolean {
  return error instanceof MemdeskError && error.code === code;
}

/** The first conflict that a refusal shows. */
export function conflictOf(error: unknown): Conflict | undefined {
  return error instanceof MemdeskError ? error.details?.conflicts?.[0] : undefined;
}

function addressOf(path: string, { params = {}, query = {} }: Input): URL {
  const filled = path.replace(/:(\w+)/g, (_, name: string) => encodeURIComponent(params[name] ?? ''));
  const address = new URL(filled, location.origin);
  for (const [name, value] of Object.entries(query)) {
    if (value !== undefined) address.searchParams.set(name, String(value));
  }
  return address;
}

function encode(body: unknown): RequestInit {
  if (body === undefined) return {};
  if (body instanceof Blob) return { body, headers: { 'Content-Type': 'application/octet-stream' } };
  return { body: JSON.stringify(body), headers: { 'Content-Type': 'application/json' } };
}
