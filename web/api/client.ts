import { MemdeskError } from '../../shared/errors.ts';
import type { RouteInput, RouteName, RouteReply } from '../../shared/routes/table.ts';
import type { Conflict, ErrorCode } from '../../shared/schemas/errors.ts';
import { deliver, deliverAct, PATIENCE_MS } from './delivery.ts';
import { type Answer, exchange, type Input, requestFor } from './exchange.ts';

const NOT_ANSWERING = 'Memdesk is not answering. Check your connection. If it has stopped, start it again.';
const LONGEST_READ_MS = 60_000;

const writeListeners = new Set<() => void>();

/** Calls `listener` as each of this page's writes is sent, and again as it ends. */
export function onWrite(listener: () => void): void {
  writeListeners.add(listener);
}

/**
 * Calls a route of the API. A Blob body is sent as its bytes. Every failure is a MemdeskError. A write settles only
 * once its outcome is known. Meanwhile the shell says so, unless the caller does that with `onSilence`.
 */
export function call<Name extends RouteName>(
  name: Name,
  input: RouteInput<Name>,
  onSilence?: () => void,
): Promise<RouteReply<Name>>;
export async function call(name: RouteName, input: Input, onSilence?: () => void): Promise<unknown> {
  const answer = await send(name, requestFor(name, input), onSilence);
  if (!answer) throw new MemdeskError('unavailable', NOT_ANSWERING);
  if ('error' in answer) throw answer.error;
  return answer.reply;
}

function send(name: RouteName, request: Request, onSilence: (() => void) | undefined): Promise<Answer | null> {
  // The page notes a visit by itself, which must not take the place of the person's last act.
  if (request.method === 'GET' || name === 'noteVisit')
    return exchange(request, AbortSignal.timeout(name === 'status' ? 2 * PATIENCE_MS : LONGEST_READ_MS));
  const announce = (): void => writeListeners.forEach((listener) => listener());
  announce();
  return (onSilence ? deliver(request, onSilence) : deliverAct(request)).finally(announce);
}

export function hasCode(error: unknown, code: ErrorCode): boolean {
  return error instanceof MemdeskError && error.code === code;
}

/** The first conflict that a refusal shows. */
export function conflictOf(error: unknown): Conflict | undefined {
  return error instanceof MemdeskError ? error.details?.conflicts?.[0] : undefined;
}
