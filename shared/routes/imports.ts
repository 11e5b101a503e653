import { z } from 'zod';
import { errorReplySchema } from '../schemas/errors.ts';
import { importPreviewSchema, importResultSchema } from '../schemas/imports.ts';
import { byId, type Route } from './route.ts';

const foundSourcesSchema = z.object({
  hermes: z.array(
    z.object({
      profile: z.string(),
      home: z.string(),
      markdown: z.object({ dir: z.string(), entries: z.number() }).nullable(),
      sessions: z.object({ path: z.string(), sessions: z.number() }).nullable(),
      failures: z.array(z.string()).describe('Each file that is there and cannot be read, and why'),
    }),
  ),
  honcho: z
    .object({ path: z.string(), base_url: z.string().nullable(), workspace: z.string(), has_key: z.boolean() })
    .nullable(),
});
export type FoundSources = z.infer<typeof foundSourcesSchema>;

const sourceChoiceSchema = z.discriminatedUnion('kind', [
  z.object({
    kind: z.enum(['hermes-markdown', 'hermes-sessions']),
    home: z.string().describe('One of the homes that were found'),
  }),
  z.object({
    kind: z.literal('honcho-api'),
    base_url: z.string(),
    workspace: z.string().optional(),
    api_key: z.string().optional().describe('For this job only. Else HONCHO_API_KEY, else the one in Hermes.'),
    identity_map: z.unknown().optional(),
  }),
]);
export type SourceChoice = z.infer<typeof sourceChoiceSchema>;

const importJobSchema = z.object({
  id: z.string(),
  mode: z.enum(['dry-run', 'apply']),
  title: z.string(),
  running: z.boolean(),
  progress: z.string().nullable().describe('What is being read now'),
  outcome: z.discriminatedUnion('mode', [importPreviewSchema, importResultSchema]).nullable(),
  error: errorReplySchema.shape.error.nullable(),
});
export type ImportJob = z.infer<typeof importJobSchema>;

const latestJobSchema = z.object({ job: importJobSchema.nullable() });

export const importRoutes = {
  importSources: {
    method: 'GET',
    path: '/api/imports/sources',
    summary: "The user's Hermes homes and Honcho settings. The demo looks for none.",
    reply: foundSourcesSchema,
  },
  startImport: {
    method: 'POST',
    path: '/api/imports',
    summary: 'Start a preview or an import, unless one is running',
    body: z.object({ mode: importJobSchema.shape.mode, source: sourceChoiceSchema }),
    reply: importJobSchema,
  },
  latestImport: {
    method: 'GET',
    path: '/api/imports/latest',
    summary: 'The running job, or else the last one since the server started',
    reply: latestJobSchema,
  },
  dismissImport: {
    method: 'POST',
    path: '/api/imports/:id/dismiss',
    summary: 'Stop a preview, or forget a job that has ended',
    params: byId,
    reply: latestJobSchema,
  },
} as const satisfies Record<string, Route>;
