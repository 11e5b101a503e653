import { readFileSync, statSync } from 'node:fs';
import { parse } from 'dotenv';
import { decodeText } from '../../../shared/text/decode-text.ts';

export type Variables = Record<string, string | undefined>;

/** Fills in `${NAME}` and `${NAME:-default}`. */
export function expanded(text: string, variables: Variables): string {
  return text.replace(
    /\$\{(\w+)(?::-([^{}]*))?\}/g,
    (_reference, name: string, fallback = '') => variables[name] ?? String(fallback),
  );
}

/** What a `.env` file sets, if there is one. Node 20's own `parseEnv` loses the line after a line of spaces. */
export function variablesIn(file: string, inherited: Variables): Variables {
  // Python's virtual environments are often called .env too.
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return {};
  // Hermes takes Latin-1 as well as UTF-8. Keys and addresses are ASCII, which this reads from either.
  const text = decodeText(readFileSync(file), { file, encoding: 'windows-1252', option: null });
  const own: Variables = {};
  for (const [name, value] of Object.entries(parse(text))) own[name] = expanded(value, { ...inherited, ...own });
  return own;
}
