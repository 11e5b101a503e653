import { z } from 'zod';
import { readDate } from '../../../shared/dates.ts';
import { MemdeskError, messageOf } from '../../../shared/errors.ts';
import { describeIssues, plainWords } from '../../../shared/text/issues.ts';
import { explainSyntax } from '../../../shared/text/read-json.ts';
import { redactSecrets } from '../../../shared/text/secrets.ts';
import { quoted } from '../../../shared/text/text.ts';

/** A name or an id, which a program may have stored as a number. */
export const nameSchema = z
  .union([z.string(), z.number()], { error: 'must be text' })
  .transform((name) => String(name).trim())
  .pipe(z.string().min(1, 'is blank'));

/** An ISO date, as a day or a time in the store's format. */
export const dateIfAny = z
  .string()
  .refine((text) => text === '' || readDate(text) !== null, {
    error: ({ input }) => `is ${quoted(String(input))}, which is not a date`,
  })
  .nullish()
  .transform((text) => (text ? (readDate(text) ?? undefined) : undefined));

/** The same as a time. A day begins in UTC. */
export const timeIfAny = dateIfAny.transform((date) => date && `${date} 00:00:00`.slice(0, 19));

/** `where` names the text, as in "Line 3 of memory.jsonl". */
export function parsed(text: string, where: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const why = redactSecrets(explainSyntax(text.trimEnd(), messageOf(error))).replace(' at line 1, ', ' at ');
    throw new MemdeskError('invalid', `${where} is not valid JSON: ${why}`);
  }
}

/** A record as its schema reads it. `advice` says how to get a file that fits. */
export function checked<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  where: string,
  advice: string,
): z.output<Schema> {
  const { data, error } = schema.safeParse(value, { error: plainWords });
  if (!error) return data;
  const [issue = ''] = describeIssues(error, '');
  throw new MemdeskError(
    'invalid',
    `${where}: ${redactSecrets(issue.replace(/^\./, '').replace(/^ /, 'it '))}. ${advice}`,
  );
}

/** A record, and what to call it if it is wrong. */
export interface Unread {
  value: unknown;
  where: string;
}

/** Each line that is not blank. */
export function jsonLines(text: string, file: string): Unread[] {
  if (/^\s*(?:\[|\{[ \t]*\n)/.test(text))
    throw new MemdeskError(
      'invalid',
      `${file} does not have one JSON object on each line. Import the file as its program wrote it.`,
    );
  return text.split('\n').flatMap((line, index) => {
    const where = `Line ${index + 1} of ${file}`;
    return line.trim() ? { value: parsed(line.trim(), where), where } : [];
  });
}
