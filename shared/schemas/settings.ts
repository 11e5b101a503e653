import { z } from 'zod';
import { isZone } from '../dates.ts';
import { publicAddressSchema } from '../public-address.ts';
import { isEndpoint } from '../whereabouts.ts';
import { builtInSchema, embeddedSchema, endpointSchema } from './meaning.ts';
import { timestampSchema } from './rows.ts';
import { secondLookStateSchema } from './second-look.ts';

/** Every setting, with its default and what it is for. */
export const settingsSchema = z.object({
  'review.policy': z
    .enum(['balanced', 'strict', 'auto'])
    .default('balanced')
    .describe("Which of an agent's writes apply at once, and which wait for review"),
  'review.cli': z
    .enum(['apply', 'propose'])
    .default('apply')
    .describe('Whether changes made on the command line apply at once, or wait for review'),
  'checks.url': z
    .string()
    .trim()
    .refine(
      (text) => text === '' || isEndpoint(text),
      'must be an http or https URL such as http://127.0.0.1:11434, with no password or query',
    )
    .default('')
    .describe('A chat endpoint for the second look. Facts and their messages are sent to it. Empty is off.'),
  'checks.model': z.string().trim().max(200).default('').describe("That endpoint's chat model"),
  share_default: z
    .string()
    .regex(
      /^(?:private|global|team|project|(?:agent|team|project):.+)$/,
      'must be private, global, team, project, or agent:, team: or project: and an id',
    )
    .default('private')
    .describe("Who may read an agent's conclusion when it does not say"),
  'jobs.trusted': z
    .string()
    .trim()
    .max(2_000)
    .default('')
    .describe('Ids of scheduled Hermes jobs that may read private memory wherever they deliver, with commas between'),
  'owner.platforms': z
    .string()
    .trim()
    .toLowerCase()
    .max(2_000)
    .regex(/^[\w\s,.-]*$/, "must be Hermes' names for platforms, such as api_server, with commas between")
    .default('')
    .describe('Platforms that name no sender and that only the owner uses, such as api_server, with commas between'),
  'capture.redact': z.boolean().default(true).describe('Replace credentials in captured turns before they are stored'),
  'mirror.enabled': z.boolean().default(true).describe("Keep the entries of Hermes' MEMORY.md and USER.md as facts"),
  'episodes.enabled': z.boolean().default(true).describe("Keep subagents' results as episodic notes"),
  'recall.shadow': z.boolean().default(false).describe('Log the context of each Hermes turn, and inject nothing'),
  'injections.keep_days': z
    .int()
    .min(0)
    .max(3_650)
    .default(30)
    .describe('How long the log of what agents were told is kept; 0 keeps none'),
  'backups.keep': z
    .int()
    .min(1)
    .max(1_000)
    .default(5)
    .describe('How many automatic backups are kept; those that you ask for are never pruned'),
  'embeddings.url': endpointSchema
    .default('')
    .describe(
      'For search by meaning: "local" for the built-in model, or an OpenAI-compatible endpoint, to which text is sent. Empty is off.',
    ),
  'embeddings.model': z
    .string()
    .trim()
    .max(200)
    .default('')
    .describe('The endpoint\'s embedding model; with "local", a hub name or a folder, or empty for the default'),
  'embeddings.min_similarity': z
    .number()
    .min(0)
    .max(1)
    .default(0.3)
    .describe('How close a text must be to count with none of the words'),
  'time.zone': z
    .string()
    .trim()
    .refine(isZone, "must be a zone such as Europe/Lisbon, or empty for this machine's")
    .default('')
    .describe("The zone in which a day begins and ends for the person. Empty is this machine's."),
  'context.budget': z
    .int()
    .min(100)
    .max(2_500)
    .default(1_500)
    .describe('Roughly how many tokens of memory go into a prompt'),
  'dashboard.url': publicAddressSchema
    .default('')
    .describe('The address of your own HTTPS proxy, at which the dashboard also answers. Empty is none.'),
  'reminder.enabled': z
    .boolean()
    .default(false)
    .describe('Send the owner one message a day through Hermes while something waits'),
});
export type Settings = z.infer<typeof settingsSchema>;
export type SettingName = keyof Settings;
export const SETTING_NAMES = settingsSchema.keyof().options;

/** The items of a setting that is a list. */
export function namesIn(setting: string): string[] {
  return setting.match(/[^\s,]+/g) ?? [];
}

export const settingsReplySchema = z.object({
  settings: settingsSchema,
  agents: z.array(z.object({ id: z.string(), name: z.string(), last_contact_at: timestampSchema.nullable() })),
  embedded: embeddedSchema.nullable().describe('Null unless search by meaning is set up'),
  embedding_failure: z.string().nullable().describe("Why this server's last request to the endpoint failed, if it did"),
  built_in_model: builtInSchema,
  second_look: secondLookStateSchema.nullable().describe('Null unless a chat endpoint is set up for it'),
  backups: z
    .array(z.object({ path: z.string(), bytes: z.number(), created_at: timestampSchema }))
    .describe('Newest first'),
});
export type SettingsReply = z.infer<typeof settingsReplySchema>;
