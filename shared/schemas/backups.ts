import { z } from 'zod';
import { timestampSchema } from './rows.ts';

export const listedCopySchema = z.object({
  path: z.string(),
  bytes: z.number(),
  created_at: timestampSchema,
  kind: z
    .enum(['backup', 'snapshot', 'earlier_snapshot'])
    .describe('An earlier snapshot is of a store that was lost or replaced'),
  seen: z.string().describe('Changes when the copy does, and with each restore'),
});
export type ListedCopy = z.infer<typeof listedCopySchema>;

export const restoredSchema = z.object({
  db_path: z.string(),
  restored_from: z.string(),
  backup_path: z.string().nullable().describe('What the store held until now. Null if there was no store.'),
  warnings: z.array(z.string()),
});
export type Restored = z.infer<typeof restoredSchema>;
