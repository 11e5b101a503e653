import { z } from 'zod';
import { editReplySchema } from '../schemas/edits.ts';
import { seenComparisonSchema } from '../schemas/questions.ts';
import type { Route } from './route.ts';

const accountSchema = z.object({
  alias: z.string(),
  name: z.string().nullable().describe('What the platform or the store calls them'),
  last_said: z.string().nullable().describe('To know them by, where a platform gives only a number'),
  is_mine: z.boolean(),
});
export type Account = z.infer<typeof accountSchema>;

const whoIsWhoSchema = z.object({
  name: z.string().nullable().describe("The person's, if the store or a card has one"),
  accounts: z.array(accountSchema).describe("People's chat accounts, in the store or in Hermes' history"),
  agents: z
    .array(z.object({ id: z.string(), name: z.string() }))
    .describe('All but the coding agents, each with its name or a suggested one'),
});
export type WhoIsWho = z.infer<typeof whoIsWhoSchema>;

const meEditSchema = z.strictObject({
  accounts: z.array(z.string()).max(100).describe('Peers, or accounts such as telegram:1001 that are not stored yet'),
  display_name: z.string().optional(),
  seen: seenComparisonSchema.optional(),
});
export type MeEdit = z.infer<typeof meEditSchema>;

export const setUpRoutes = {
  leaveDemo: {
    method: 'POST',
    path: '/api/demo/leave',
    summary: "Serve the person's own store in place of the demo, and create it if there is none",
    reply: z.object({ db_path: z.string() }),
  },
  whoIsWho: {
    method: 'GET',
    path: '/api/me',
    summary: 'The accounts that may be yours, and the agents to name',
    reply: whoIsWhoSchema,
  },
  sayMe: {
    method: 'PUT',
    path: '/api/me',
    summary: 'Make these accounts and the terminal one person, who is an owner',
    body: meEditSchema,
    reply: editReplySchema,
  },
} as const satisfies Record<string, Route>;
