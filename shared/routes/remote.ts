import { z } from 'zod';
import { timestampSchema } from '../schemas/rows.ts';
import type { Route } from './route.ts';

const accessSchema = z.object({
  public_url: z.string().nullable().describe('The address that this server answers at besides loopback'),
  from_flag: z.boolean().describe('Whether --public-url gave it, in which case dashboard.url is not read'),
  token_fixed: z.boolean().describe('Whether MEMDESK_TOKEN gave the token, which then cannot be changed here'),
});
export type Access = z.infer<typeof accessSchema>;

/** In the store's time zone. */
export const REMINDER_HOURS = { from: 9, until: 21 };

const reminderSchema = z.object({
  to: z.string().nullable().describe("The owner's private chat, as Hermes names it"),
  trial_command: z.string().nullable().describe('Sends a test message the same way'),
  obstacle: z.string().nullable().describe('Why no reminder can be sent, and what to do'),
  last: z
    .object({ at: timestampSchema, outcome: z.enum(['sending', 'sent', 'failed']), failure: z.string().nullable() })
    .nullable(),
});
export type Reminder = z.infer<typeof reminderSchema>;

export const remoteRoutes = {
  access: { method: 'GET', path: '/api/access', summary: 'How this server can be reached', reply: accessSchema },
  changeToken: {
    method: 'POST',
    path: '/api/access/token',
    summary: 'Replace the token, which signs every other client out',
    reply: z.object({ token: z.string() }),
  },
  reminder: {
    method: 'GET',
    path: '/api/reminder',
    summary: 'Where the daily reminder goes, and how the last one went',
    reply: reminderSchema,
  },
} as const satisfies Record<string, Route>;
