import { z } from 'zod';

export const sessionsSearchSchema = z.object({ message: z.string().optional() });
