import { z } from 'zod';

const errorBodySchema = z
  .object({ error: z.union([z.string(), z.object({ message: z.string() }).transform(({ message }) => message)]) })
  .transform(({ error }) => error);

/** The message of an error from Ollama or an OpenAI-compatible server. */
export function errorIn(json: unknown): string | undefined {
  return errorBodySchema.safeParse(json).data;
}
