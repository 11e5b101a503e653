import { z } from 'zod';
import { formatNumber } from '../text/text.ts';

export const progressSchema = z.object({ done: z.number(), total: z.number() });
export type Progress = z.infer<typeof progressSchema>;

export const preparingSchema = progressSchema.extend({
  error: z.string().nullable().describe('Why it stopped. The next write starts it again.'),
});

export const indexedSchema = z.object({ facts: progressSchema, messages: progressSchema });
export type Indexed = z.infer<typeof indexedSchema>;

/** Every turn leaves the index a few rows behind for a moment, which is not worth a word. */
const EVERYDAY_BACKLOG = 1_000;

export function hasFarToGo({ done, total }: Progress): boolean {
  return total - done > EVERYDAY_BACKLOG;
}

export function isFarBehind({ facts, messages }: Indexed): boolean {
  return [facts, messages].some(hasFarToGo);
}

export function describePreparing({ done, total }: Progress): string {
  const step = done === 0 ? 'backing it up' : `step ${done + 1} of ${total}`;
  return `Preparing the store for its first use: ${step}`;
}

export function describeIndexed({ facts, messages }: Indexed): string {
  const share = ({ done, total }: Progress): string => `${formatNumber(done)} of ${formatNumber(total)}`;
  return `${share(facts)} facts and ${share(messages)} messages`;
}
