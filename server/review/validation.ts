import { z } from 'zod';
import type { ChangeOf } from '../../shared/changes/changes.ts';
import { MemdeskError } from '../../shared/errors.ts';
import { LIMITS } from '../../shared/limits.ts';
import { describeIssues, plainWords } from '../../shared/text/issues.ts';
import { formatNumber, lightForm, plural, quoted } from '../../shared/text/text.ts';

/** Half a surrogate pair cannot be stored, so it is replaced here, before anyone sees a preview of it. */
export const anyText = z.string().overwrite((text) => text.toWellFormed());

function boundedText(most: number): z.ZodString {
  return anyText
    .refine((text) => text.trim() !== '', 'must not be blank')
    .refine((text) => text.length <= most || Array.from(text).length <= most, {
      error: ({ input }) =>
        `has ${plural(Array.from(String(input)).length, 'character')}, and the limit is ${formatNumber(most)}`,
    });
}

export const lineText = boundedText(LIMITS.lineCharacters);
export const factText = lineText.trim();
export const summaryText = boundedText(LIMITS.summaryCharacters).trim();
export const labelText = boundedText(LIMITS.labelCharacters).trim();
export const confidence = z.number().min(0, 'must be between 0 and 1').max(1, 'must be between 0 and 1');

export function invalid(what: string, errors: string[]): MemdeskError {
  const [first, ...others] = errors;
  const more = others.length > 0 ? ` (and ${plural(others.length, 'more error')})` : '';
  return new MemdeskError('invalid', `${what}: ${first}${more}`, { errors });
}

/** Returns the value as the schema reads it, or throws an error that names the field. */
export function checked<T>(schema: z.ZodType<T>, field: string, value: unknown): T {
  const result = schema.safeParse(value, { error: plainWords });
  if (result.success) return result.data;
  throw invalid('Nothing was saved', describeIssues(result.error, field));
}

/** Why a card may not become `items`. Lines that it already has pass as they are. */
export function cardProblems({ base, items, appends }: ChangeOf<'replace_card'>, allowEmpty: boolean): string[] {
  if (items.length > Math.max(LIMITS.cardLines, base.length)) {
    return [
      `would give the card ${plural(items.length, 'line')}, and the limit is ${LIMITS.cardLines}; merge or drop some`,
    ];
  }
  if (items.length === 0 && base.length > 0 && !allowEmpty) {
    return [`would empty the card; if that is meant, set "allow_empty": true or pass --allow-empty`];
  }
  const seen = new Set<string>();
  return items.flatMap((item, index) => {
    const isRepeat = seen.has(lightForm(item));
    seen.add(lightForm(item));
    if (isRepeat && !(appends && index < base.length)) return [`has the line ${quoted(item)} twice`];
    const issues = base.includes(item) ? [] : (lineText.safeParse(item).error?.issues ?? []);
    return issues.map((issue) => `line ${index + 1} ${issue.message}`);
  });
}
