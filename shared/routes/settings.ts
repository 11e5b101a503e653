import { z } from 'zod';
import { connectionSchema } from '../connections.ts';
import { settingsReplySchema } from '../settings.ts';
import { statusSchema } from '../status.ts';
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
  connections: {
    method: 'GET',
    path: '/api/connections',
    summary: 'The configuration that connects Hermes or an MCP client to this store',
    reply: z.object({
      install_shim: z.string().describe('The command for Hermes'),
      clients: z.array(connectionSchema),
    }),
  },
  backUp: {
    method: 'POST',
    path: '/api/backups',
    summary: 'Back the store up now',
    reply: z.object({ path: z.string() }),
  },
} as const satisfies Record<string, Route>;
