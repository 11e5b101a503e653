import { z } from 'zod';
import {
  forgetPreviewSchema,
  forgetReceiptSchema,
  forgetRequestSchema,
  forgetTargetSchema,
} from '../schemas/forget.ts';
import type { Route } from './route.ts';

export const forgetRoutes = {
  previewForget: {
    method: 'GET',
    path: '/api/forget',
    summary: 'List all that forgetting a person, session, message or fact would erase',
    query: forgetTargetSchema,
    reply: forgetPreviewSchema,
  },
  forget: {
    method: 'POST',
    path: '/api/forget',
    summary: 'Erase it for good. This has no undo.',
    body: forgetRequestSchema.required({ seen: true }),
    reply: forgetReceiptSchema,
  },
  deleteBackups: {
    method: 'POST',
    path: '/api/backups/delete',
    summary: "Delete some of Memdesk's own backups of this store",
    body: z.object({ paths: z.array(z.string()) }),
    reply: z.object({ deleted: z.array(z.string()) }),
  },
} as const satisfies Record<string, Route>;
