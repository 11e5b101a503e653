import type { z } from 'zod';
import { plural, quoted } from './text.ts';

const KINDS: Record<string, string> = {
  string: 'text',
  array: 'a list',
  object: 'an object',
  boolean: 'true or false',
  number: 'a number',
  int: 'a whole number',
};

function describeValue(value: unknown): string {
  if (typeof value === 'string') return `the text ${quoted(value)}`;
  if (Array.isArray(value)) return 'a list';
  return typeof value === 'object' && value !== null ? 'an object' : String(value);
}

/** Words zod's findings so that they read on from a field's name: "kind must be text, not null". */
export const plainWords: z.core.$ZodErrorMap = (issue) => {
  if (issue.code === 'invalid_type') {
    if (issue.input === undefined) return 'is required';
    const expected = KINDS[issue.expected] ?? issue.expected;
    return Number.isNaN(issue.input) ? `must be ${expected}` : `must be ${expected}, not ${describeValue(issue.input)}`;
  }
  if (issue.code === 'invalid_value')
    return `must be one of ${issue.values.join(', ')}, not ${describeValue(issue.input)}`;
  if (issue.code === 'unrecognized_keys') return `has the unknown key ${issue.keys.map(quoted).join(', ')}`;
  if (issue.code === 'too_small') return `must be at least ${issue.minimum}`;
  return issue.code === 'too_big'
    ? `must be at most ${issue.maximum}${issue.origin === 'number' ? '' : ' long'}`
    : undefined;
};

/** More would fill a model's context, and say nothing new. */
const MOST_ISSUES = 200;

/** One sentence for each issue, beginning with the path to its field under `root`. */
export function describeIssues(error: z.ZodError, root: string): string[] {
  const sentences = error.issues.slice(0, MOST_ISSUES).map(({ path, message }) => {
    const field = path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${String(step)}`)).join('');
    return `${root}${field} ${message}`;
  });
  const more = error.issues.length - sentences.length;
  return more > 0 ? [...sentences, `${root} has ${plural(more, 'more error')}`] : sentences;
}
