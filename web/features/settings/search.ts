import { z } from 'zod';

/** The Settings screen's part of the address. A value that makes no sense is dropped. */
export const settingsSearchSchema = z.object({
  section: z
    .enum(['approval', 'recall', 'sharing', 'agents', 'connect', 'phone', 'data', 'import'])
    .optional()
    .catch(undefined),
  client: z.string().optional(),
});
