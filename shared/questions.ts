import { z } from 'zod';
import { timestampSchema } from './rows.ts';

export const questionSchema = z.object({
  id: z.string(),
  peer_id: z.string(),
  question: z.string(),
  status: z.enum(['open', 'answered']),
  suggested_aliases: z.array(z.string()),
  asked_by: z.string(),
  created_at: timestampSchema,
});
export type Question = z.infer<typeof questionSchema>;
