import { z } from 'zod';
import { isCloudModel, isOnThisMachine } from '../whereabouts.ts';

export const SECOND_LOOK_PACKET = 'memdesk.second-look-packet.v1';
export const SECOND_LOOK_PATCH = 'memdesk.second-look-patch.v1';
export const DEFAULT_ITEMS = 100;

export const verdictSchema = z.enum(['ok', 'unsupported', 'repeats', 'outdates']);
export type Verdict = z.infer<typeof verdictSchema>;

const turnSchema = z.object({
  speaker: z.string(),
  role: z.enum(['subject', 'assistant', 'other']),
  cited: z.literal(true).optional(),
  said_on: z.string().optional().describe('Of a cited message, with its weekday'),
  content: z.string(),
});
export type ShownTurn = z.infer<typeof turnSchema>;

const itemSchema = z.object({
  id: z.string().describe('Good for this wording of the fact, until something is forgotten'),
  content: z.string(),
  subject: z.string(),
  date: z.string().describe('The day on which it was said, in UTC'),
  turns: z.array(turnSchema),
  related: z.array(z.object({ id: z.string(), content: z.string() })),
});
export type SecondLookItem = z.infer<typeof itemSchema>;

export const secondLookPacketSchema = z.object({
  schema: z.literal(SECOND_LOOK_PACKET),
  instructions: z.string(),
  items: z.array(itemSchema),
  remaining: z.number().describe('How many more facts are due. Stored ones are counted up to 10,000.'),
  rules: z.object({ patch_schema: z.literal(SECOND_LOOK_PATCH) }),
});
export type SecondLookPacket = z.infer<typeof secondLookPacketSchema>;

export const secondLookResultSchema = z.object({
  mode: z.enum(['dry-run', 'apply']),
  schema: z.literal(SECOND_LOOK_PATCH),
  validation: z.object({ valid: z.boolean(), errors: z.array(z.string()), warnings: z.array(z.string()) }),
  kept: z.array(z.object({ id: z.string(), verdict: verdictSchema })),
  dropped: z.array(z.object({ index: z.number(), id: z.string().nullable(), message: z.string() })),
});
export type SecondLookResult = z.infer<typeof secondLookResultSchema>;

export const CHAT_KEY_VARIABLE = 'MEMDESK_CHAT_API_KEY';

export const secondLookStateSchema = z.object({
  failure: z.string().nullable().describe("Why this server's last request brought no verdict, if it did not"),
  failing: z.boolean().describe('No proposal counts as checking meanwhile'),
  relayed: z.boolean().describe('The endpoint has said that it passes requests for this model on'),
});

function whereItGoes(url: string, model: string, isRelayed: boolean): string {
  if (isRelayed || isCloudModel(model)) return ` That text leaves this machine, since ${model} is a cloud model.`;
  if (!URL.canParse(url)) return '';
  return isOnThisMachine(url) ? ' That address is on this machine.' : ' That text leaves this machine.';
}

export function secondLookNotice(url: string, model: string, isRelayed = false): string {
  return `While the dashboard runs, the second look sends text to ${url}: each fact, of any agent, that waits or was ever applied without review, with its date, the messages that it cites and those around them, the names of its subject and their speakers, and up to eight related facts. Credentials are redacted.${whereItGoes(url, model, isRelayed)}`;
}
