import { z } from 'zod';

// What Memdesk reads of Honcho's objects. Older servers use the second name of each pair.

const metadata = z
  .record(z.string(), z.unknown())
  .default(() => ({}))
  .catch({});
const text = z.string().nullish();
const id = z.union([z.string(), z.number().transform(String)]);

export const namedSchema = z
  .object({ id: id.nullish(), name: text, metadata, created_at: text })
  .transform(({ id, name, ...rest }) => ({ ...rest, id: id ?? name ?? '' }))
  .refine((named) => named.id !== '', 'has no id');
export type Named = z.infer<typeof namedSchema>;

export const messageSchema = z.object({
  id,
  content: text,
  peer_id: text,
  peer_name: text,
  metadata,
  created_at: text,
});
export type HonchoMessage = z.infer<typeof messageSchema>;

export const conclusionSchema = z.looseObject({
  id,
  content: text,
  observer_id: text,
  observer: text,
  observed_id: text,
  observed: text,
  session_id: text,
  created_at: text,
});
export type Conclusion = z.infer<typeof conclusionSchema>;

const summarySchema = z.object({ content: z.string(), message_id: id.nullish(), summary_type: text, created_at: text });
export type HonchoSummary = z.infer<typeof summarySchema>;

export const summariesSchema = z.object({
  short_summary: summarySchema.nullish(),
  long_summary: summarySchema.nullish(),
});

export const cardLinesSchema = z.array(z.string());

/** Stands in for a name that a row lacks. */
export const UNKNOWN = 'unknown';

export function pairOf(conclusion: Conclusion): { observer: string; observed: string } {
  return {
    observer: conclusion.observer_id || conclusion.observer || UNKNOWN,
    observed: conclusion.observed_id || conclusion.observed || UNKNOWN,
  };
}
