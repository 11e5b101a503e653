import { z } from 'zod';

// Reading what other programs' servers answer.

const errorBodySchema = z
  .object({ error: z.union([z.string(), z.object({ message: z.string() }).transform(({ message }) => message)]) })
  .transform(({ error }) => error);

/** The message of an error from Ollama or an OpenAI-compatible server. */
export function errorIn(json: unknown): string | undefined {
  return errorBodySchema.safeParse(json).data;
}

/** In milliseconds. `Retry-After` is a number of seconds or a date. */
export function waitAskedFor({ headers }: Response): number | undefined {
  const header = headers.get('retry-after')?.trim() ?? '';
  const wait = /^\d+(\.\d+)?$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return Number.isNaN(wait) ? undefined : Math.max(0, wait);
}
