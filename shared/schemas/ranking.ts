import { z } from 'zod';

export const reasonSchema = z.object({
  signal: z.enum([
    'words',
    'word_parts',
    'evidence',
    'neighbours',
    'cited_by',
    'named_peer',
    'named_date',
    'profile',
    'fading',
    'meaning',
    'id',
  ]),
  text: z.string().describe('In words, such as: has "park" and "bay"'),
  points: z.number().describe('Its share of the score, which is negative if it lowered the score'),
});
export type Reason = z.infer<typeof reasonSchema>;

/** Where a search result ranked, and why. */
export const rankingSchema = z.object({
  score: z.number(),
  similarity: z.number().optional().describe("The cosine of its vector and the query's, in a search by meaning"),
  why: z.array(reasonSchema).describe('Weightiest first. The points add up to the score.'),
});
export type Ranking = z.infer<typeof rankingSchema>;

/** A reason's part of the score, in whole percent. */
export function shareOf({ points }: Reason, { score }: Ranking): number {
  return score > 0 ? Math.round((100 * points) / score) : 0;
}
