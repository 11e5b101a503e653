import { z } from 'zod';

export const peersSearchSchema = z.object({});
