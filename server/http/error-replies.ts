import type { FastifyReply, FastifyRequest } from 'fastify';
import { MemdeskError, messageOf } from '../../shared/errors.ts';
import { type ErrorCode, type ErrorReply } from '../../shared/schemas/errors.ts';
import { tooLarge } from '../../shared/text/read-json.ts';

const HTTP_STATUS: Record<ErrorCode, number> = {
  unauthorized: 401,
  forbidden: 403,
  read_only: 403,
  not_found: 404,
  conflict: 409,
  too_large: 413,
  invalid: 422,
  internal: 500,
  busy: 503,
  no_store: 503,
  bad_store: 503,
  newer_store: 503,
  unavailable: 503,
};

function asMemdeskError(error: unknown): MemdeskError {
  if (error instanceof MemdeskError) return error;
  const status = error instanceof Error && 'statusCode' in error ? Number(error.statusCode) : 500;
  if (status === 413) return tooLarge();
  if (status < 500) return new MemdeskError('invalid', `The request is not valid: ${messageOf(error)}`);
  console.error(error);
  return new MemdeskError('internal', 'Memdesk met an unexpected error. The terminal where it runs has the details.');
}

export function sendError(error: unknown, _request: FastifyRequest, reply: FastifyReply): void {
  const { code, message, details } = asMemdeskError(error);
  const body: ErrorReply = { error: { code, message, details } };
  void reply.status(HTTP_STATUS[code]).type('application/json').send(JSON.stringify(body));
}
