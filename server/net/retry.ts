import { setTimeout as sleep } from 'node:timers/promises';
import { MemdeskError } from '../../shared/errors.ts';
import type { ErrorCode } from '../../shared/schemas/errors.ts';

const RETRIES = 4;
const FIRST_WAIT_MS = 500;

/** A failure that may pass, such as a rate limit. `waitMs` is the wait that the server asked for. */
export class PassingFailure extends MemdeskError {
  constructor(
    code: ErrorCode,
    message: string,
    readonly waitMs?: number,
  ) {
    super(code, message);
  }
}

/** In milliseconds. `Retry-After` is a number of seconds or a date. */
export function waitAskedFor({ headers }: Response): number | undefined {
  const header = headers.get('retry-after')?.trim() ?? '';
  const wait = /^\d+(\.\d+)?$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return Number.isNaN(wait) ? undefined : Math.max(0, wait);
}

/** Asks again after a `PassingFailure`: when the server said to, or else after a wait that doubles. */
export async function withRetries<T>(
  ask: () => Promise<T>,
  { signal, onWait }: { signal?: AbortSignal | undefined; onWait?: (ms: number) => void } = {},
): Promise<T> {
  for (let retries = 0; ; retries += 1) {
    try {
      return await ask();
    } catch (error) {
      if (!(error instanceof PassingFailure) || retries === RETRIES) throw error;
      const waitMs = error.waitMs ?? FIRST_WAIT_MS * 2 ** retries;
      onWait?.(waitMs);
      await sleep(waitMs, null, { signal });
    }
  }
}
