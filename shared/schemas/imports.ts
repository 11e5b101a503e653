import { z } from 'zod';
import { pairSchema, peerKindSchema } from './rows.ts';

// What an importer yields. The keys are those of hermes-local-memory's import plans; times are the store's format.

const metadata = z.record(z.string(), z.unknown());
const created_at = z.string().optional();

const importRowSchemas = {
  peers: z.object({
    id: z.string(),
    display_name: z.string(),
    kind: peerKindSchema,
    metadata,
    source_name: z.string().optional(),
    created_at,
    known_as: z.string().optional().describe('An alias that finds the peer, even after a merge has removed its id'),
  }),
  aliases: z.object({
    alias: z.string(),
    peer_id: z.string(),
    source: z.string(),
    confidence: z.number(),
    verified: z.boolean(),
  }),
  teams: z.object({
    share: z.string(),
    team_id: z.string().nullable().describe("A project's team"),
    members: z.array(z.string()),
  }),
  sessions: z.object({
    id: z.string(),
    profile_id: z.string(),
    platform: z.string().nullable(),
    external_id: z.string().nullable(),
    title: z.string().nullable(),
    scope: z.string(),
    metadata,
    source_name: z.string().optional(),
    created_at,
    updated_at: created_at,
  }),
  session_peers: z.object({
    session_id: z.string(),
    peer_id: z.string(),
    role: z.string(),
    left_at: z.string().nullish(),
  }),
  messages: z.object({
    session_id: z.string(),
    peer_id: z.string(),
    role: z.string(),
    content: z.string(),
    source_message_id: z.string(),
    metadata,
    created_at: z.string().nullish(),
  }),
  cards: pairSchema.extend({
    scope: z.string(),
    scope_id: z.string(),
    items: z.array(z.string()),
    source: z.string().optional(),
  }),
  facts: pairSchema.extend({
    id: z.string(),
    scope: z.string().optional(),
    scope_id: z.string().nullish(),
    kind: z.string(),
    content: z.string(),
    confidence: z.number(),
    status: z.enum(['active', 'candidate', 'superseded']),
    source: z.string(),
    evidence_message_ids: z.array(z.number()),
    metadata: metadata.describe('Provenance. The facts table has no column for it, so it is kept beside the fact.'),
    created_at,
    updated_at: created_at,
    valid_until: z.string().optional(),
    pinned: z.boolean().optional(),
    shares: z.array(z.string()).optional().describe('Who may read it besides its observer'),
    repo_name: z.string().optional().describe('Of the repository among its shares'),
  }),
  summaries: z.object({
    id: z.string(),
    session_id: z.string(),
    content: z.string(),
    covered_to_source_message_id: z.string().nullable(),
    model: z.string().nullable(),
    created_at,
  }),
};

export type ImportTable = keyof typeof importRowSchemas;
export type ImportRow<Table extends ImportTable> = z.infer<(typeof importRowSchemas)[Table]>;

const lists = z.object({
  peers: importRowSchemas.peers.array(),
  aliases: importRowSchemas.aliases.array(),
  teams: importRowSchemas.teams.array().optional().describe('Only of a source that has some'),
  sessions: importRowSchemas.sessions.array(),
  session_peers: importRowSchemas.session_peers.array(),
  messages: importRowSchemas.messages.array(),
  cards: importRowSchemas.cards.array(),
  facts: importRowSchemas.facts.array(),
  summaries: importRowSchemas.summaries.array(),
});

export type ImportLists = z.infer<typeof lists>;

const header = z.object({
  source: z.looseObject({ kind: z.string() }),
  target: z.object({ kind: z.literal('local-memory-sqlite'), db_path: z.string() }),
  warnings: z.array(z.string()),
});

export const importPreviewSchema = header.extend({
  mode: z.literal('dry-run'),
  counts: z.partialRecord(lists.keyof(), z.number()),
  already_stored: z.object({ messages: z.number(), facts: z.number() }),
  writes: z.tuple([]),
  preview_limit: z.number(),
  preview: lists,
});
export type ImportPreview = z.infer<typeof importPreviewSchema>;

export const importWritesSchema = z.object({
  peers_upserted: z.number(),
  aliases_upserted: z.number(),
  sessions_upserted: z.number(),
  session_peers_upserted: z.number(),
  messages_inserted: z.number(),
  messages_skipped_existing: z.number(),
  cards_upserted: z.number(),
  facts_inserted: z.number(),
  facts_skipped_existing: z.number(),
  summaries_inserted: z.number(),
});
export type ImportWrites = z.infer<typeof importWritesSchema>;

export const importResultSchema = header.extend({
  mode: z.literal('apply'),
  backup_path: z.string().nullable(),
  writes: importWritesSchema,
  history_id: z.string().nullable().describe('Null if there was nothing new'),
  proposal_ids: z.array(z.string()).describe('What the import leaves for a person to decide'),
});
export type ImportResult = z.infer<typeof importResultSchema>;
