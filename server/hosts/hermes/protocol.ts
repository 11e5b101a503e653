import { z } from 'zod';
import { conversationSchema } from '../../agent/caller.ts';

// The Hermes plugin and `memdesk bridge` exchange one JSON object a line, in UTF-8, on stdin and stdout.
// A reply is `{id, result}` or `{id, error: {code, message}}`, and replies may come in any order.
// The code `busy` means that nothing was done, and that the same request may be sent again.

const request = z.object({
  id: z.int(),
  conversation: conversationSchema,
  /** How long the caller will wait. The bridge answers `busy` before then rather than wait longer for the store. */
  deadline_ms: z.number().default(5_000),
});

export const requestSchema = z.discriminatedUnion('method', [
  /** A conversation begins. Gives `{}`. */
  request.extend({ method: z.literal('start') }),
  /** The instance is shutting down, and its claims end. Gives `{}`. */
  request.extend({ method: z.literal('end') }),
  /** Gives `{text}`. Set `afresh` when earlier injections have left the prompt, or the last one never reached it. */
  request.extend({ method: z.literal('recall'), query: z.string(), afresh: z.boolean().default(false) }),
  /** Gives `{message_ids}`. A turn is stored once, however often its id is sent. */
  request.extend({ method: z.literal('capture'), turn_id: z.string(), user: z.string(), assistant: z.string() }),
  /** Gives the tool's result. */
  request.extend({ method: z.literal('tool'), name: z.string(), args: z.unknown() }),
  /** A write to Hermes' built-in memory. Gives `{}`. */
  request.extend({
    method: z.literal('mirror'),
    action: z.string(),
    target: z.string(),
    content: z.string(),
    old_text: z.string().optional(),
  }),
  /** A subagent has finished. Gives `{}`. */
  request.extend({ method: z.literal('episode'), task: z.string(), result: z.string() }),
]);
export type Request = z.infer<typeof requestSchema>;
