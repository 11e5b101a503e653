import { z } from 'zod';

export const identitySearchSchema = z.object({});
