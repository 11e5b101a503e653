import { z } from 'zod';
import { meaningReportSchema } from './meaning.ts';
import { rankingSchema } from './ranking.ts';
import { asOfSchema } from './validity.ts';

export const contextQuerySchema = z.object({
  peer: z.string(),
  observer: z.string(),
  session: z.string().optional(),
  query: z.string().optional(),
  as_of: asOfSchema,
  chat: z
    .enum(['owner', 'private', 'group'])
    .optional()
    .describe('Who is listening: the owner (by default), the peer in a private chat, or a group'),
  repo: z.string().optional().describe('The id of the repository that the observer works in'),
  about: z.string().optional().describe('A fact id, or words: say why those facts are absent. By default, the query.'),
});
export type ContextQuery = z.infer<typeof contextQuerySchema>;

const contextLineSchema = z.object({
  text: z.string(),
  section: z
    .enum([
      'identity',
      'pinned',
      'card',
      'durable',
      'summary',
      'recent',
      'retrieved',
      'repository',
      'claim',
      'outdated',
    ])
    .optional(),
  fact_id: z.string().optional(),
  summary_id: z.string().optional(),
});
export type ContextLine = z.infer<typeof contextLineSchema>;

/** Such a line lapses, or is replaced by its successor, with no need to withdraw it. */
export function isPassing({ section }: ContextLine): boolean {
  return section === 'identity' || section === 'claim' || section === 'outdated';
}

const omissionSchema = z.object({
  fact_id: z.string(),
  reason: z.enum([
    'over_budget',
    'duplicate',
    'not_matched',
    'weak_match',
    'claimed',
    'not_for_audience',
    'other_repo',
    'pending',
    'candidate',
    'retracted',
    'superseded',
    'other_observer',
    'other_subject',
    'ended',
    'not_started',
    'pins_overflow',
    'already_sent',
    'held_by_host',
    'acknowledgement',
  ]),
});
export type Omission = z.infer<typeof omissionSchema>;

export const contextSchema = z.object({
  text: z.string(),
  lines: z.array(contextLineSchema).describe('Every line of `text`, blank ones included'),
  omitted: z.array(
    omissionSchema.extend({
      content: z.string(),
      message: z.string().describe('The reason, in words'),
      proposal_id: z.string().nullable().describe('For "pending". Its fact may not exist until it is approved.'),
    }),
  ),
  asked_lines: z.array(z.int()).describe('The places in `lines` of the facts and card lines that `about` names'),
  matches: z
    .array(rankingSchema.extend({ fact_id: z.string() }))
    .describe('How the query ranked the facts in `lines` and `omitted` that it matches, best first'),
  meaning: meaningReportSchema,
  pins_left_out: z.number().describe('Pinned facts that do not fit in their half of the budget'),
  note: z.string().nullable().describe('Why this is not the whole context, if it is not'),
  tokens: z.number().describe('An estimate'),
  budget: z.number(),
  partial: z.boolean().describe('The search index is still being built'),
});
export type Context = z.infer<typeof contextSchema>;
