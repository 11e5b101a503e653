import { z } from 'zod';
import { errorReplySchema } from '../schemas/errors.ts';
import { importPreviewSchema, importResultSchema } from '../schemas/imports.ts';
import { encodingNamed, splitChoice } from '../text/decode-text.ts';
import { byId, type Route, UNKNOWN_ENCODING } from './route.ts';

const importFormSchema = z.object({
  kind: z.string(),
  label: z.string(),
  summary: z.string(),
  takes_file: z.boolean(),
  fields: z.array(
    z.object({
      key: z.string(),
      label: z.string(),
      help: z.string(),
      is_number: z.boolean(),
      required: z.boolean(),
      default: z.union([z.string(), z.number()]).nullable(),
    }),
  ),
});
export type ImportForm = z.infer<typeof importFormSchema>;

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
  others: z
    .array(
      z.object({
        kind: z.string().describe('The importer that reads it'),
        name: z.string(),
        path: z.string(),
        facts: z.number(),
        failure: z.string().nullable().describe('Why it cannot be read as it is'),
      }),
    )
    .optional()
    .describe("Other programs' memory in its usual places, except in the demo"),
  forms: z.array(importFormSchema).optional().describe('Each other importer and what it takes, except in the demo'),
});
export type FoundSources = z.infer<typeof foundSourcesSchema>;

const encodingChoiceSchema = z.string().refine((choice) => encodingNamed(splitChoice(choice).name), UNKNOWN_ENCODING);
const encodingSchema = z
  .union([encodingChoiceSchema, z.array(encodingChoiceSchema)])
  .optional()
  .describe('Of files that are not UTF-8: NAME for all, or FILE=NAME for one');

export function encodingList(encoding: z.infer<typeof encodingSchema> = []): string[] {
  return [encoding].flat();
}

const ownChoiceSchema = z.discriminatedUnion('kind', [
  z.object({
    kind: z.enum(['hermes-markdown', 'hermes-sessions']),
    home: z.string().describe('One of the homes that were found'),
    encoding: encodingSchema,
  }),
  z.object({
    kind: z.literal('found'),
    path: z.string().describe('Of one of the others that were found'),
    user_peer: z.string().optional(),
    assistant_peer: z.string().optional(),
    encoding: encodingSchema,
  }),
  z.object({
    kind: z.literal('honcho-api'),
    base_url: z.string(),
    workspace: z.string().optional(),
    api_key: z.string().optional().describe('For this job only. Else HONCHO_API_KEY, else the one in Hermes.'),
    identity_map: z.unknown().optional(),
  }),
]);
type OwnChoice = z.infer<typeof ownChoiceSchema>;

const uploadSchema = z.object({ name: z.string().min(1), base64: z.base64().describe("The file's bytes") });

/** A filled form, which has a key for each of its fields. */
export interface FormChoice {
  kind: string;
  file?: z.infer<typeof uploadSchema>;
  encoding?: z.infer<typeof encodingSchema>;
  [field: string]: unknown;
}

export type SourceChoice = OwnChoice | FormChoice;

export function isOwnChoice(choice: SourceChoice): choice is OwnChoice {
  return ownChoiceSchema.safeParse(choice).success;
}

function fieldSchema(field: ImportForm['fields'][number]): z.ZodType {
  const value: z.ZodType<string | number> = (field.is_number ? z.int() : z.string()).describe(field.help);
  if (field.default !== null) return value.default(field.default);
  return field.required ? value : value.optional();
}

function choiceSchemaOf({ kind, summary, takes_file, fields }: ImportForm): z.ZodObject {
  const shape = Object.fromEntries(fields.map((field) => [field.key, fieldSchema(field)]));
  return z
    .strictObject({
      kind: z.literal(kind),
      ...(takes_file && { file: uploadSchema }),
      encoding: encodingSchema,
      ...shape,
    })
    .describe(summary);
}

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

type StartImport = { mode: ImportJob['mode']; source: SourceChoice };

/** Only the server knows its importers, so it serves this schema with their forms in it. */
export function startImportSchema(forms: ImportForm[]): z.ZodType<StartImport, StartImport> {
  const source = z.discriminatedUnion('kind', [...ownChoiceSchema.options, ...forms.map(choiceSchemaOf)]);
  return z.object({ mode: importJobSchema.shape.mode, source: source as z.ZodType<SourceChoice, SourceChoice> });
}

const latestJobSchema = z.object({ job: importJobSchema.nullable() });

export const importRoutes = {
  importSources: {
    method: 'GET',
    path: '/api/imports/sources',
    summary: "The user's Hermes homes, Honcho settings and other memory, and the importers. The demo looks for none.",
    reply: foundSourcesSchema,
  },
  startImport: {
    method: 'POST',
    path: '/api/imports',
    summary: 'Start a preview or an import, unless one is running',
    body: startImportSchema([]),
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
