import { z } from 'zod';
import * as findings from '../findings/schemas.ts';
import { LIMITS } from '../limits.ts';
import { editReplySchema } from '../schemas/edits.ts';
import { pageQueryShape } from '../schemas/paging.ts';
import { arrivalSchema } from '../schemas/proposals.ts';
import { byId, type Route } from './route.ts';

const seenFact = z.object({ id: z.string(), content: z.string().describe('As it was shown') });

export const findingRoutes = {
  listFindings: {
    method: 'GET',
    path: '/api/findings',
    summary: 'List the faults in stored memory, most harmful first',
    query: findings.findingFilterSchema.extend(pageQueryShape(100)),
    reply: findings.findingsPageSchema,
  },
  findingsToday: {
    method: 'GET',
    path: '/api/findings/today',
    summary: "What is left of the day's handful, and what has been decided",
    reply: findings.todaySchema,
  },
  trend: {
    method: 'GET',
    path: '/api/findings/trend',
    summary: 'Facts learned, ended and in use over time',
    reply: findings.trendSchema,
  },
  finding: {
    method: 'GET',
    path: '/api/findings/:id',
    summary: 'A finding with its facts, their evidence, and a preview of each fix',
    params: byId,
    reply: findings.findingDetailSchema,
  },
  proposeFixes: {
    method: 'POST',
    path: '/api/findings/propose',
    summary: 'Queue the suggested fixes of findings as one proposal',
    body: z.object({ ids: z.array(z.string()).max(LIMITS.changes) }),
    reply: arrivalSchema,
  },
  fixFinding: {
    method: 'POST',
    path: '/api/findings/:id/fix',
    summary: "Apply one of a finding's fixes",
    params: byId,
    body: findings.fixRequestSchema,
    reply: editReplySchema,
  },
  mendFindings: {
    method: 'POST',
    path: '/api/findings/mend',
    summary: 'Apply the fixes of all the safe findings of one kind',
    body: z.object({ kind: findings.findingKindSchema, count: z.int().describe('Refuse if there are more') }),
    reply: editReplySchema.extend({ mended: z.number() }),
  },
  dismissFinding: {
    method: 'POST',
    path: '/api/findings/:id/dismiss',
    summary: 'Dismiss a finding until one of its facts changes',
    params: byId,
    reply: editReplySchema,
  },
  learned: {
    method: 'GET',
    path: '/api/learned',
    summary: "The facts that applied by policy since the person's last visit",
    reply: findings.learnedSchema,
  },
  noteVisit: {
    method: 'POST',
    path: '/api/learned/visit',
    summary: 'Note that those facts were shown, so that the next visit leaves them out',
    body: z.object({ through: z.int() }),
    reply: z.object({}),
  },
  keepLearned: {
    method: 'POST',
    path: '/api/learned/keep',
    summary: 'Keep such facts, and promote the candidates among them',
    body: z.object({
      facts: z
        .array(seenFact.extend({ wording: z.string().optional().describe('Keep it in these words') }))
        .min(1)
        .max(1000),
    }),
    reply: editReplySchema,
  },
  undoLearned: {
    method: 'POST',
    path: '/api/learned/undo',
    summary: 'Take one such fact back',
    body: seenFact,
    reply: editReplySchema,
  },
} as const satisfies Record<string, Route>;
