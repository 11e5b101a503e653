import { z } from 'zod';

// These keep the keys, and the key order, that hermes-local-memory prints.

export const timestampSchema = z.string().describe('UTC, as YYYY-MM-DD HH:MM:SS');

export const pairSchema = z.object({ subject_peer_id: z.string(), observer_peer_id: z.string() });
export type Pair = z.infer<typeof pairSchema>;

/** Display names by peer id, for every peer that a reply refers to. */
export const namesSchema = z.record(z.string(), z.string());
export type Names = z.infer<typeof namesSchema>;

export const peerKindSchema = z.enum(['human', 'ai', 'group', 'system']);

export const peerSchema = z.object({
  id: z.string(),
  display_name: z.string(),
  kind: peerKindSchema,
  created_at: timestampSchema,
  metadata_json: z.string(),
});
export type Peer = z.infer<typeof peerSchema>;

export const aliasSchema = z.object({
  alias: z.string(),
  peer_id: z.string(),
  source: z.string().nullable(),
  confidence: z.number(),
  verified: z.number().describe('0 or 1'),
  created_at: timestampSchema,
});
export type Alias = z.infer<typeof aliasSchema>;

export const sessionSchema = z.object({
  id: z.string(),
  profile_id: z.string(),
  platform: z.string().nullable(),
  external_id: z.string().nullable(),
  title: z.string().nullable(),
  scope: z.string(),
  created_at: timestampSchema,
  updated_at: timestampSchema,
  metadata_json: z.string(),
});
export type Session = z.infer<typeof sessionSchema>;

export const messageSchema = z.object({
  id: z.number(),
  session_id: z.string(),
  peer_id: z.string(),
  role: z.string(),
  content: z.string(),
  created_at: timestampSchema,
  source_message_id: z.string().nullable(),
  metadata_json: z.string(),
});
export type Message = z.infer<typeof messageSchema>;

const damagedSchema = z.string().optional().describe('What is wrong with the stored row, if anything');

export const factStatusSchema = z.enum(['active', 'superseded', 'retracted', 'candidate']);
export type FactStatus = z.infer<typeof factStatusSchema>;

/** The kind of a note about something that happened, such as a subagent's result. */
export const EPISODIC = 'episodic';
/** The source of a fact that copies an entry of Hermes' own files. */
export const MIRROR_SOURCE = 'hermes-mirror';

export const factSchema = z.object({
  id: z.string(),
  ...pairSchema.shape,
  scope: z.string(),
  scope_id: z.string().nullable(),
  kind: z.string(),
  content: z.string(),
  confidence: z.number(),
  status: factStatusSchema,
  source: z.string(),
  created_at: timestampSchema,
  updated_at: timestampSchema,
  evidence_message_ids: z.array(z.number()),
  damaged: damagedSchema,
});
export type Fact = z.infer<typeof factSchema>;

export const cardSchema = z.object({
  ...pairSchema.shape,
  scope: z.string(),
  scope_id: z.string(),
  updated_at: timestampSchema,
  items: z.array(z.string()),
  damaged: damagedSchema,
});
export type Card = z.infer<typeof cardSchema>;

export const summarySchema = z.object({
  id: z.string(),
  scope: z.string(),
  scope_id: z.string(),
  content: z.string(),
  covered_from_message_id: z.number().nullable(),
  covered_to_message_id: z.number().nullable(),
  model: z.string().nullable(),
  created_at: timestampSchema,
  updated_at: timestampSchema,
});
export type Summary = z.infer<typeof summarySchema>;

export function pairOf({ subject_peer_id, observer_peer_id }: Pair): Pair {
  return { subject_peer_id, observer_peer_id };
}

export function samePair(a: Pair, b: Pair): boolean {
  return a.subject_peer_id === b.subject_peer_id && a.observer_peer_id === b.observer_peer_id;
}

/** Active and candidate facts still count; superseded and retracted ones are kept for the record. */
export function isLive(status: FactStatus): boolean {
  return status === 'active' || status === 'candidate';
}

/** A name that tells a peer from its namesakes, as in "Ada (telegram-7)". */
export function withId(name: string, id: string): string {
  return name === id || name.endsWith(` (${id})`) ? name : `${name} (${id})`;
}
