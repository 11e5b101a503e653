import { z } from 'zod';

/** The Sessions screen's part of the address. A value that makes no sense is dropped. */
export const sessionsSearchSchema = z.object({
  in: z.literal('messages').optional().catch(undefined),
  q: z.string().optional(),
  peer: z.string().optional(),
  platform: z.string().optional(),
  message: z
    .string()
    .regex(/^\d{1,15}$/)
    .optional()
    .catch(undefined),
});
export type SessionsSearch = z.infer<typeof sessionsSearchSchema>;
