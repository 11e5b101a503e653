import { z } from 'zod';
import { plural } from '../text/text.ts';
import { isCloudModel, isEndpoint, isOnThisMachine } from '../whereabouts.ts';

/** As `embeddings.url`, it stands for the built-in model. */
export const LOCAL = 'local';
export const DEFAULT_MODEL = 'Xenova/all-MiniLM-L6-v2';

/** No message repeats the text, which may hold a password. */
export const endpointSchema = z
  .string()
  .trim()
  .refine(
    (text) => text === '' || text === LOCAL || isEndpoint(text),
    'must be an http or https URL such as http://127.0.0.1:11434/v1, with no password or query, or the word local',
  );

export const KEY_VARIABLE = 'MEMDESK_EMBEDDINGS_KEY';

export function leavesThisMachine(url: string, model: string): boolean {
  return url !== LOCAL && (isCloudModel(model) || (URL.canParse(url) && !isOnThisMachine(url)));
}

export function sendingNotice(url: string, model: string): string {
  if (url === LOCAL) return 'Search by meaning uses the built-in model. No text leaves this machine.';
  const why = isCloudModel(model) ? `, since ${model.trim()} is a cloud model` : '';
  const leaving = leavesThisMachine(url, model) ? ` That text leaves this machine${why}.` : '';
  return `Search by meaning sends text to ${url}: every fact, stored or waiting, each search and chat turn, and messages once you embed them.${leaving}`;
}

export const meaningReportSchema = z
  .object({
    used: z.boolean().describe('False if the search fell back to keywords'),
    note: z.string().nullable().describe('Why it fell back, or that some text is not embedded yet'),
  })
  .optional()
  .describe('Absent unless search by meaning is set up');
export type MeaningReport = z.infer<typeof meaningReportSchema>;

const downloadedSchema = z.object({ bytes: z.number(), total: z.number().nullable() });
export type Downloaded = z.infer<typeof downloadedSchema>;

export function megabytes(bytes: number): string {
  return `${Math.ceil(bytes / 1e6)} MB`;
}

export function describeDownload({ bytes, total }: Downloaded): string {
  return `Downloaded ${Math.floor(bytes / 1e6)}${total ? ` of ${megabytes(total)}` : ' MB'}`;
}

export const builtInSchema = z.object({
  model: z.string().describe('The hub name or folder that is in use, or would be set up'),
  source: z.string().nullable().describe('The host that it is downloaded from. Null for a folder.'),
  download_bytes: z.number().nullable().describe('What is left to download. Null if that is not known.'),
  setting_up: z.boolean(),
  downloaded: downloadedSchema.nullable().describe('The progress of a download that this server is making'),
  error: z.string().nullable().describe('Why setting it up failed, if it did'),
});
export type BuiltIn = z.infer<typeof builtInSchema>;

const progress = z.object({ done: z.number(), total: z.number() });
export const embeddedSchema = z.object({
  facts: progress,
  messages: progress,
  skipped: z
    .object({ facts: z.number(), messages: z.number() })
    .describe('How many of those done the endpoint refused, and so have no vector'),
});
export type Embedded = z.infer<typeof embeddedSchema>;

export function skippedNotice({ skipped: { facts, messages } }: Embedded): string | null {
  const counts = [facts && plural(facts, 'fact'), messages && plural(messages, 'message')].filter(Boolean);
  if (counts.length === 0) return null;
  return `Skipped ${counts.join(' and ')} that the endpoint refused, even when shortened. Skipped text is found by keywords alone.`;
}
