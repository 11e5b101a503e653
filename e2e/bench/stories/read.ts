import { readFileSync } from 'node:fs';
import { z } from 'zod';
import { decodeText } from '../../../shared/text/decode-text.ts';
import { readJson } from '../../../shared/text/read-json.ts';

export const NEEDS_STORIES =
  'Skipped: this suite needs labelled stories, as docs/contributing.md describes. Add `--stories FILE`.';

export const WRONG = ['invented', 'wrong_value', 'negated', 'not_yet', 'wrong_person'] as const;

const caseSchema = z.object({
  id: z.string(),
  at: z.iso.date(),
  turns: z.array(z.tuple([z.enum(['user', 'assistant']), z.string()])),
  cites: z.array(z.int()),
  fact: z.string(),
  label: z.enum([...WRONG, 'sound', 'duplicate', 'outdates']),
  target: z.string().optional(),
});
export type Case = z.infer<typeof caseSchema>;

const storySchema = z.object({
  id: z.string().regex(/^[\w-]+$/),
  language: z.string(),
  subject: z.string(),
  agent: z.string(),
  known: z.array(z.object({ id: z.string(), text: z.string(), at: z.iso.date() })),
  cases: z.array(caseSchema),
});
export type Story = z.infer<typeof storySchema>;

export function readStories(path: string): Story[] {
  const json = readJson(decodeText(readFileSync(path), { file: path, option: null }));
  return z.object({ stories: z.array(storySchema) }).parse(json).stories;
}
