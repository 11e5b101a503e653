import { z } from 'zod';

export const errorCodeSchema = z.enum([
  'invalid',
  'not_found',
  'conflict',
  'too_large',
  'unauthorized',
  'forbidden',
  'read_only',
  'busy',
  'no_store',
  'bad_store',
  'newer_store',
  'unavailable',
  'internal',
]);
export type ErrorCode = z.infer<typeof errorCodeSchema>;

/** Something that moved after a change was written, or after a history entry was applied. */
export const conflictSchema = z.object({
  message: z.string(),
  was: z.array(z.string()).describe('The lines that were expected'),
  now: z.array(z.string()).describe('The lines that are there now'),
  by_line: z.array(z.string()).optional().describe('For the undo of a card: what undoing it line by line would leave'),
});
export type Conflict = z.infer<typeof conflictSchema>;

/** A file whose bytes could not be read as text. */
const undecodableSchema = z.object({
  file: z.string().describe('Its name in an `encoding` of the form FILE=NAME'),
  cause: z.string(),
  has_nul: z.boolean().describe('If so, it may not be text in any encoding'),
});
export type Undecodable = z.infer<typeof undecodableSchema>;

const errorDetailsSchema = z.object({
  errors: z.array(z.string()).optional(),
  conflicts: z.array(conflictSchema).optional(),
  undecodable: undecodableSchema.optional(),
  has_rest: z.boolean().optional().describe('For an undo: some of the entry is clear of the conflicts'),
  seen: z.string().optional().describe('For an undo: names these conflicts, in a request that goes on despite them'),
});
export type ErrorDetails = z.infer<typeof errorDetailsSchema>;

export const errorReplySchema = z.object({
  error: z.object({
    code: errorCodeSchema,
    message: z.string(),
    details: errorDetailsSchema.optional(),
  }),
});
export type ErrorReply = z.infer<typeof errorReplySchema>;
