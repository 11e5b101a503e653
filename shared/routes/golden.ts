import { z } from 'zod';
import { caseResultSchema, goldenCaseSchema, goldenReportSchema, judgedRecallSchema } from '../schemas/golden.ts';
import { bodyEncodingSchema, byId, type Route } from './route.ts';

export const goldenRoutes = {
  goldenCases: {
    method: 'GET',
    path: '/api/golden-cases',
    summary: 'Run the stored golden cases',
    reply: goldenReportSchema,
  },
  addGoldenCases: {
    method: 'POST',
    path: '/api/golden-cases',
    summary: 'Store one case, a list of them, or {"cases": [...]}. A case replaces the one with its id.',
    query: bodyEncodingSchema,
    body: z.unknown(),
    reply: z.object({ results: z.array(caseResultSchema), warnings: z.array(z.string()) }),
  },
  judgeRecall: {
    method: 'POST',
    path: '/api/golden-cases/from-context',
    summary: 'Store a case that expects or forbids one line of a context',
    body: judgedRecallSchema,
    reply: caseResultSchema,
  },
  removeGoldenCase: {
    method: 'POST',
    path: '/api/golden-cases/:id/remove',
    summary: 'Remove a stored case, and return it',
    params: byId,
    reply: goldenCaseSchema,
  },
} as const satisfies Record<string, Route>;
