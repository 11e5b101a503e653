import { z } from 'zod';
import { diffItemSchema, historySummarySchema } from './history.ts';
import { meaningReportSchema } from './meaning.ts';
import { evidenceSchema, flagSchema } from './proposals.ts';
import { rankingSchema } from './ranking.ts';
import {
  aliasSchema,
  cardSchema,
  factSchema,
  factStatusSchema,
  messageSchema,
  peerKindSchema,
  peerSchema,
  sessionSchema,
  summarySchema,
  timestampSchema,
} from './rows.ts';
import { factSharingSchema } from './sharing.ts';
import { asOfSchema, dateSchema, periodSchema, phaseSchema, useSchema, validitySchema } from './validity.ts';

// Stored rows as the dashboard lists them: with names beside the ids, and what each one leads to.

const shortened = z.boolean().describe('`content` was cut; the route for the single row has all of it');
const damaged = z.string().optional().describe('What is wrong with the stored row, if anything');
const pairNames = { subject_name: z.string(), observer_name: z.string() };
const namedPeer = z.object({ id: z.string(), name: z.string(), kind: peerKindSchema });
const factLink = z.object({ id: z.string(), content: z.string(), status: factStatusSchema });
export type FactLink = z.infer<typeof factLink>;

export const listedPeerSchema = peerSchema.extend({
  fact_count: z.number().describe('Active facts about the peer'),
  message_count: z.number(),
  last_seen_at: timestampSchema.nullable(),
  owner: z.boolean().describe('Their agent may tell them about anyone'),
  unverified: z.boolean().describe('Nobody has said yet who this is'),
  damaged,
});
export type ListedPeer = z.infer<typeof listedPeerSchema>;

export const listedCardSchema = cardSchema.extend(pairNames);
export type ListedCard = z.infer<typeof listedCardSchema>;

export const peerDetailSchema = listedPeerSchema.extend({
  aliases: z.array(aliasSchema),
  cards: z.array(listedCardSchema).describe('Cards about the peer, one for each observer that has one'),
  observers: z.array(namedPeer).describe('Those who remember the peer, then the other agents'),
  question_ids: z.array(z.string()).describe('Open questions about the peer'),
});
export type PeerDetail = z.infer<typeof peerDetailSchema>;

export const listedFactSchema = factSchema.extend({
  ...pairNames,
  shortened,
  shares: factSharingSchema.shape.shares,
  ...periodSchema.shape,
  ...useSchema.shape,
  replaced: z.boolean().describe('It was superseded by another fact, and did not merely end'),
});
export type ListedFact = z.infer<typeof listedFactSchema>;

export const factDetailSchema = listedFactSchema.extend({
  stated: validitySchema.describe('Its dates as they were given, with no defaults'),
  readers: factSharingSchema.shape.readers,
  evidence: z.array(evidenceSchema),
  flags: z.array(flagSchema).describe('What the checks have said of its present wording'),
  origin: historySummarySchema.nullable().describe('The entry that added it. Null if another program did.'),
  approval: historySummarySchema.nullable().describe('The entry that last made it active'),
  events: z.array(z.object({ entry: historySummarySchema, diff: diffItemSchema })).describe('Oldest first'),
  provenance: z.record(z.string(), z.unknown()).nullable().describe('What its importer knew of where it came from'),
  earlier_wordings: z.array(z.string()).describe("Its author's wording and those since, oldest first"),
  replaces: factLink.nullable(),
  replaced_by: factLink.nullable(),
  pending_proposal_ids: z.array(z.string()).describe('Waiting proposals that would change it'),
});
export type FactDetail = z.infer<typeof factDetailSchema>;

export const listedSessionSchema = sessionSchema.extend({
  message_count: z.number(),
  last_message_at: timestampSchema.nullable(),
  participants: z.array(namedPeer),
  damaged,
});
export type ListedSession = z.infer<typeof listedSessionSchema>;

export const listedSummarySchema = summarySchema.extend({
  observer_peer_id: z.string().nullable().describe('Null for one that another program wrote'),
  shortened,
});
export type ListedSummary = z.infer<typeof listedSummarySchema>;

export const sessionDetailSchema = listedSessionSchema.extend({
  summaries: z.array(listedSummarySchema).describe('Oldest first'),
  reflection: z.array(
    z.object({
      observer_peer_id: z.string(),
      observer_name: z.string(),
      through_message_id: z.number().describe('0 if it has not begun'),
      reflected_count: z.number().describe('Messages up to there'),
      proposed_count: z.number().describe('Later messages whose reflection waits, or was rejected'),
    }),
  ),
});
export type SessionDetail = z.infer<typeof sessionDetailSchema>;

export const listedMessageSchema = messageSchema.extend({
  speaker: z.string(),
  facts: z.array(factLink).describe('The facts that cite it'),
  shortened,
  damaged,
});
export type ListedMessage = z.infer<typeof listedMessageSchema>;

export const searchReplySchema = z.object({
  items: z.array(
    z.union([listedFactSchema.extend(rankingSchema.shape), listedMessageSchema.extend(rankingSchema.shape)]),
  ),
  total: z.number().describe('Matches among the best 500'),
  next: z.string().nullable(),
  meaning: meaningReportSchema,
  partial: z.boolean().describe('Some rows are not indexed, and were searched by their exact words alone'),
});
export type SearchReply = z.infer<typeof searchReplySchema>;

export const facetsSchema = z.object({
  kinds: z.array(z.string()),
  sources: z.array(z.string()),
  platforms: z.array(z.string()),
});
export type Facets = z.infer<typeof facetsSchema>;

const text = z.string().optional();
const anyStatus = z
  .enum([...factStatusSchema.options, 'all', ''])
  .default('active')
  .describe('Empty or "all" for every status');

export const peerFilterSchema = z.object({
  q: text.describe('In the name, id or an alias'),
  kind: peerKindSchema.optional(),
});
export const aliasFilterSchema = z.object({ q: text, peer: text });
export const cardFilterSchema = z.object({ q: text, peer: text, observer: text });
export const summaryFilterSchema = z.object({ q: text, session: text, id: text });
export const sessionFilterSchema = z.object({ q: text.describe('In the title or id'), peer: text, platform: text });
export const factFilterSchema = z.object({
  peer: text,
  observer: text,
  status: anyStatus,
  kind: text,
  source: text,
  as_of: asOfSchema,
  include_ended: z.stringbool().optional().describe('Also those that have ended, were superseded or have yet to start'),
  phase: phaseSchema.optional(),
  since: dateSchema.optional().describe('It started on this date or later'),
  until: dateSchema.optional().describe('It started on this date or earlier'),
  pinned: z.stringbool().optional(),
  used: z.stringbool().optional().describe('Whether an agent was ever told it, or found it'),
});
export const factOrderSchema = z.object({
  sort: z.enum(['changed', 'start', 'end', 'uses', 'last_used', 'pinned']).default('changed'),
  order: z.enum(['desc', 'asc']).default('desc'),
});
export type FactOrder = z.infer<typeof factOrderSchema>;
export const messageFilterSchema = z.object({
  session: text,
  peer: text,
  order: z.enum(['asc', 'desc']).default('asc'),
  from_id: z.coerce.number<number>().int().optional().describe('Start at this message and go on in `order`'),
});
export const searchQuerySchema = factFilterSchema.extend({
  q: z.string(),
  in: z.enum(['facts', 'messages']).default('facts'),
  session: text.describe('For messages. The other filters but `peer` are for facts.'),
});
