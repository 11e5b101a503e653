import type { ErrorCode, ErrorDetails } from './schemas/errors.ts';

/** A failure that a person can act on: the message names the cause and the next step. */
export class MemdeskError extends Error {
  override readonly name = 'MemdeskError';

  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly details?: ErrorDetails,
  ) {
    super(message);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
