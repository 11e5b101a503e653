import { revealHidden, shorten } from '../../../shared/text/text.ts';

const PROMPT_TAGS =
  'memory[-_ ]?context|system|tools?|tool_\\w+|function\\w*|instructions?|assistant|user|human|prompt';

/** A `<` that opens a closing tag, a chat template's marker, or a tag that prompts are built from. */
export const PROMPT_TAG = new RegExp(String.raw`<(?=\s*/\s*[a-z]|\||\s*(?:${PROMPT_TAGS})(?![\w@.]))`, 'i');

const EVERY_PROMPT_TAG = new RegExp(PROMPT_TAG, 'gi');

/** Stored text as one line of data: it can open no heading, close no fence and hide nothing. */
export function asDataLine(text: string, length: number): string {
  const line = revealHidden(shorten(text, length * 2))
    .replace(/\s+/g, ' ')
    .trim()
    .replace(EVERY_PROMPT_TAG, '&lt;')
    .replace(/`{3,}|~{3,}/g, (fence) => fence.replace(/./g, '\\$&'))
    .replace(/(?<=^| )#{2,}(?= )|^#(?= )/g, (marks) => marks.replace(/./g, '\\$&'));
  return shorten(line, length);
}

/** About four characters of Latin text make a token; in other scripts it is nearer one. */
export function estimateTokens(text: string): number {
  const wide = text.length - text.replace(/[\u0370-\uffff]+/g, '').length;
  return Math.ceil((text.length - wide) / 4 + wide);
}
