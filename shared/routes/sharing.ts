import { z } from 'zod';
import { editReplySchema as reply } from '../schemas/edits.ts';
import { claimSchema, profileEditSchema, shareEditSchema, sharingSchema, teamEditSchema } from '../schemas/sharing.ts';
import { byId, type Route } from './route.ts';

export const sharingRoutes = {
  sharing: {
    method: 'GET',
    path: '/api/sharing',
    summary: 'Agents, their recall profiles, teams and projects',
    reply: sharingSchema,
  },
  shareFacts: {
    method: 'POST',
    path: '/api/facts/shares',
    summary: 'Grant or revoke shares of facts',
    body: shareEditSchema,
    reply,
  },
  editTeam: {
    method: 'POST',
    path: '/api/teams',
    summary: 'Create or delete a team or project, or change its members',
    body: teamEditSchema,
    reply: reply.extend({ notes: z.array(z.string()).describe('What else followed, such as a new default share') }),
  },
  editProfile: {
    method: 'POST',
    path: '/api/recall-profiles',
    summary: "Change an agent's recall profile",
    body: profileEditSchema,
    reply,
  },
  listClaims: {
    method: 'GET',
    path: '/api/claims',
    summary: 'The live claims',
    reply: z.object({ items: z.array(claimSchema), total: z.number(), next: z.null() }),
  },
  releaseClaim: {
    method: 'POST',
    path: '/api/claims/:id/release',
    summary: 'End a claim, whoever holds it',
    params: byId,
    reply: z.object({ released: z.boolean().describe('False if it had ended already') }),
  },
} as const satisfies Record<string, Route>;
