import { z } from 'zod';
import { byId, type Route } from './route.ts';

/** The header that names a write, so that it is made once and can be asked about. */
export const WRITE_ID_HEADER = 'idempotency-key';

export const NOT_RECEIVED = 'This did not reach Memdesk, so nothing was saved. Check your connection and try again.';

const receiptSchema = z.object({ status: z.number(), body: z.string() });
export type Receipt = z.infer<typeof receiptSchema>;

export const receiptRoutes = {
  receipt: {
    method: 'GET',
    path: '/api/receipts/:id',
    summary: 'The reply to the write with this Idempotency-Key. One that has not arrived is refused from now on.',
    params: byId,
    query: z.object({ age_ms: z.coerce.number<number>().default(0).describe('How long ago the write was sent') }),
    reply: receiptSchema,
  },
} as const satisfies Record<string, Route>;
