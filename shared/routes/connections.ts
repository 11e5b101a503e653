import { z } from 'zod';
import { connectionSchema, hookFailureSchema, hostChangeSchema, hostStateSchema } from '../schemas/connections.ts';
import type { Route } from './route.ts';

const params = hostChangeSchema.pick({ host: true });
const action = z.object({
  action: hostChangeSchema.shape.action.default('connect'),
  profile: z.string().default('default').describe('Of Hermes'),
});

export const connectionRoutes = {
  connections: {
    method: 'GET',
    path: '/api/connections',
    summary: 'How to connect an agent to this store, and how Hermes and the coding agents stand',
    reply: z.object({
      install_shim: z.string().describe('The command for Hermes'),
      clients: z.array(connectionSchema),
      hosts: z.array(hostStateSchema).describe('The coding agents. Empty in the demo.'),
      hermes: z.array(hostStateSchema).describe('Its profiles. Empty in the demo.'),
      hook_failures: z.array(hookFailureSchema).describe('Of the last seven days, the latest first'),
      kept_turns: z.int().describe('Turns that a hook could not store, and keeps for later'),
    }),
  },
  previewHost: {
    method: 'GET',
    path: '/api/connections/:host',
    summary: 'What connecting or disconnecting an agent would change in its settings',
    params,
    query: action,
    reply: hostChangeSchema,
  },
  changeHost: {
    method: 'POST',
    path: '/api/connections/:host',
    summary: "Back up an agent's settings, and connect or disconnect it",
    params,
    body: action,
    reply: hostChangeSchema,
  },
} as const satisfies Record<string, Route>;
