import { z } from 'zod';
import { listedPeerSchema } from './browse.ts';
import { excerptSchema, mergePreviewSchema } from './proposals.ts';
import { aliasSchema, timestampSchema } from './rows.ts';

/** Who asks the questions that no agent did. */
export const OWN_CHECK = 'memdesk';

const suggestionSchema = z.object({
  peer_id: z.string(),
  name: z.string(),
  reason: z.string().describe('The signals, strongest first'),
});
export type Suggestion = z.infer<typeof suggestionSchema>;

export const questionSchema = z.object({
  id: z.string(),
  peer_id: z.string(),
  peer_name: z.string(),
  question: z.string(),
  status: z.enum(['open', 'answered']),
  suggestions: z.array(suggestionSchema).describe('Likeliest first'),
  suggested_aliases: z.array(z.string()),
  asked_by: z.string().describe('A peer id, "operator", or "memdesk" for its own check'),
  asked_by_name: z.string(),
  created_at: timestampSchema,
  deferred: z.boolean().describe('Put off within the last week'),
  answer: z.enum(['same', 'new', 'different', 'later']).nullable(),
  answer_peer_id: z.string().nullable(),
  answered_at: timestampSchema.nullable(),
  history_id: z.string().nullable().describe('The entry of the last answer'),
});
export type Question = z.infer<typeof questionSchema>;

export const seenComparisonSchema = z
  .object({
    aliases: z.array(z.string()).describe("The account's"),
    owners: z.array(z.string()).describe('Those of the two peers that are owners'),
    told: z.array(z.string()).describe('The lines of `newly_told`'),
    facts: z.number().describe('That a merge moves'),
    card_lines: z.number(),
  })
  .describe('The comparison that the person saw. If it has moved, or either peer has been merged, nothing is saved.');
export type SeenComparison = z.infer<typeof seenComparisonSchema>;

export const answerSchema = z.strictObject({
  answer: z.enum(['same', 'new', 'different', 'later']),
  peer_id: z.string().optional().describe('Who it is, or is not. "different" without it rules out every suggestion.'),
  merge: z.boolean().optional().describe('With "same": move everything, and not only the aliases'),
  display_name: z.string().optional().describe('With "new": what to call them'),
  seen: seenComparisonSchema.optional(),
});
export type Answer = z.infer<typeof answerSchema>;

const profileSchema = z.object({
  peer: listedPeerSchema,
  aliases: z.array(aliasSchema),
  card: z.object({ lines: z.array(z.string()).describe('The first few, of any observer'), total: z.number() }),
  messages: z.array(excerptSchema).describe('The latest few'),
  facts: z.array(z.object({ id: z.string(), content: z.string() })).describe('The latest few active ones'),
});
export type Profile = z.infer<typeof profileSchema>;

export const comparisonSchema = z.object({
  peer: profileSchema,
  other: profileSchema.nullable(),
  moving_aliases: z.array(z.string()).describe('What "same" moves without a merge'),
  merge: mergePreviewSchema
    .extend({
      duplicate_facts: z.number().describe('Folded into equal ones'),
      new_name: z.string().nullable().describe('What the other peer is then called, if it has no name yet'),
    })
    .nullable(),
  newly_told: z
    .array(z.object({ observer_peer_id: z.string(), observer_name: z.string(), lines: z.array(z.string()) }))
    .describe("The card lines and facts that the account's prompts would gain"),
});
export type Comparison = z.infer<typeof comparisonSchema>;

export function seenIn({ peer, other, merge, newly_told }: Comparison): SeenComparison {
  return {
    aliases: peer.aliases.map(({ alias }) => alias),
    owners: [peer, other].flatMap((side) => (side?.peer.owner ? side.peer.id : [])),
    told: newly_told.flatMap(({ lines }) => lines),
    facts: merge?.facts ?? 0,
    card_lines: merge?.card_lines ?? 0,
  };
}
