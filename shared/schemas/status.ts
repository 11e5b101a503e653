import { z } from 'zod';
import { healthSchema } from '../findings/schemas.ts';
import { indexedSchema, preparingSchema } from './progress.ts';
import { timestampSchema } from './rows.ts';

export const countsSchema = z.object({
  peers: z.number(),
  sessions: z.number(),
  messages: z.number(),
  facts: z.number(),
  pending_proposals: z.number(),
  open_questions: z.number(),
  due_questions: z.number().describe('Open, and not put off'),
  findings: z.number().describe('Faults in stored memory'),
  history: z.number(),
});
export type Counts = z.infer<typeof countsSchema>;

const platformSchema = z.object({ name: z.string(), used_by: z.enum(['owner', 'others', 'unknown']) });
export type Platform = z.infer<typeof platformSchema>;

export const hermesStatusSchema = z.object({
  platforms: z.array(platformSchema).describe("Those that name no sender. Only the owner's get private memory."),
  write_approval: z.boolean().describe("A profile's memory.write_approval is on, so all of its agent's writes wait"),
  pending_writes: z.number().describe("Writes to Hermes' own memory files that wait for approval in Hermes"),
});
export type HermesStatus = z.infer<typeof hermesStatusSchema>;

export const statusSchema = z.object({
  version: z.number().describe('Moves when any process writes to the store'),
  db_path: z.string(),
  read_only: z.boolean(),
  demo: z.boolean(),
  program: z.string().describe('What runs this Memdesk in a shell: `memdesk`, or Node and its script'),
  me_id: z.string().nullable().describe('The peer of the person at the terminal, if there is one yet'),
  shadow: z.boolean().describe('Shadow mode is on, so nothing is injected'),
  preparing: preparingSchema.nullable().describe('The steps of the backup and migration. Writes wait for them.'),
  indexed: indexedSchema.describe('The rows that the search index has reached'),
  hermes: hermesStatusSchema,
  namesakes: z.array(z.string()).describe('The ids of the peers who share a display name with another'),
  counts: countsSchema,
  findings: healthSchema,
  oldest_pending_at: timestampSchema.nullable(),
  oldest_pending_days: z.number().nullable(),
});
export type Status = z.infer<typeof statusSchema>;
