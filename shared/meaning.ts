import { z } from 'zod';

/** No message repeats the text, which may hold a password. */
export const endpointSchema = z
  .string()
  .trim()
  .refine((text) => {
    const url = URL.canParse(text) ? new URL(text) : null;
    return (
      text === '' || (url !== null && /^https?:$/.test(url.protocol) && !url.username && !url.password && !url.search)
    );
  }, 'must be an http or https URL such as http://127.0.0.1:11434/v1, with no password or query');

export const KEY_VARIABLE = 'MEMDESK_EMBEDDINGS_KEY';

export function sendingNotice(url: string): string {
  return `Search by meaning sends text to ${url}: every fact, each search and chat turn, and messages once you embed them.`;
}

export const meaningReportSchema = z
  .object({
    used: z.boolean().describe('False if the search fell back to keywords'),
    note: z.string().nullable().describe('Why it fell back, or that some text is not embedded yet'),
  })
  .optional()
  .describe('Absent unless search by meaning is set up');
export type MeaningReport = z.infer<typeof meaningReportSchema>;

const progress = z.object({ done: z.number(), total: z.number() });
export const embeddedSchema = z.object({ facts: progress, messages: progress });
export type Embedded = z.infer<typeof embeddedSchema>;
