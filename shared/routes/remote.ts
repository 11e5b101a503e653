import { z } from 'zod';
import type { Route } from './route.ts';

const accessSchema = z.object({
  public_url: z.string().nullable().describe('The address that this server answers at besides loopback'),
  from_flag: z.boolean().describe('Whether --public-url gave it, in which case dashboard.url is not read'),
  token_fixed: z.boolean().describe('Whether MEMDESK_TOKEN gave the token, which then cannot be changed here'),
});
export type Access = z.infer<typeof accessSchema>;

export const remoteRoutes = {
  access: { method: 'GET', path: '/api/access', summary: 'How this server can be reached', reply: accessSchema },
  changeToken: {
    method: 'POST',
    path: '/api/access/token',
    summary: 'Replace the token, which signs every other client out',
    reply: z.object({ token: z.string() }),
  },
} as const satisfies Record<string, Route>;
