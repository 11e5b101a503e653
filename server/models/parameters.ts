import { z } from 'zod';

const number = <Schema extends z.ZodType>(schema: Schema) =>
  z.preprocess((value) => (typeof value === 'string' && value.trim() ? Number(value) : value), schema).optional();

/** Ollama's names. One that is not listed is passed on as it is. */
export const parametersSchema = z.looseObject({
  num_ctx: number(z.int().min(256)),
  num_predict: number(z.int()),
  temperature: number(z.number().min(0)),
  top_p: number(z.number()),
  top_k: number(z.int()),
  min_p: number(z.number()),
  seed: number(z.int()),
  repeat_penalty: number(z.number()),
  presence_penalty: number(z.number()),
  frequency_penalty: number(z.number()),
  stop: z.preprocess((value) => [value].flat(), z.array(z.string())).optional(),
});

export type Parameters = z.infer<typeof parametersSchema>;
