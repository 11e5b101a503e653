import { z } from 'zod';
import { listedCopySchema, restoredSchema } from '../schemas/backups.ts';
import { builtInSchema } from '../schemas/meaning.ts';
import { pageQueryShape, pageSchema } from '../schemas/paging.ts';
import { settingsReplySchema } from '../schemas/settings.ts';
import { hermesStatusSchema, statusSchema } from '../schemas/status.ts';
import type { Route } from './route.ts';

export const settingsRoutes = {
  status: { method: 'GET', path: '/api/status', summary: 'Counts and the store version', reply: statusSchema },
  settings: {
    method: 'GET',
    path: '/api/settings',
    summary: 'Settings, agents and backups',
    reply: settingsReplySchema,
  },
  editSettings: {
    method: 'PATCH',
    path: '/api/settings',
    summary: 'Change settings, by name',
    body: z.record(z.string(), z.unknown()),
    reply: settingsReplySchema,
  },
  sayWhoUses: {
    method: 'POST',
    path: '/api/settings/platforms',
    summary: 'Say whether only the owner uses a platform that names no sender',
    body: z.object({ name: z.string().trim().min(1).max(100), used_by: z.enum(['owner', 'others']) }),
    reply: hermesStatusSchema,
  },
  setUpBuiltInModel: {
    method: 'POST',
    path: '/api/settings/built-in-model',
    summary: 'Start to download the built-in embedding model, and switch to it once it has run',
    reply: builtInSchema,
  },
  backUp: {
    method: 'POST',
    path: '/api/backups',
    summary: 'Back the store up now',
    reply: z.object({ path: z.string() }),
  },
  listBackups: {
    method: 'GET',
    path: '/api/backups',
    summary: "The store's backups and snapshots, newest first",
    query: z.object(pageQueryShape(100)),
    reply: pageSchema(listedCopySchema),
  },
  restoreBackup: {
    method: 'POST',
    path: '/api/backups/restore',
    summary: 'Back the store up, then replace its contents with a listed copy',
    body: listedCopySchema.pick({ path: true, seen: true }),
    reply: restoredSchema,
  },
} as const satisfies Record<string, Route>;
