import { MemdeskError } from '../../../shared/errors.ts';
import { type ShadowMeasure, shadowMeasureSchema } from '../../../shared/schemas/shadow.ts';
import { describeIssues, plainWords } from '../../../shared/text/issues.ts';
import { parseStored } from '../../../shared/text/parse-stored.ts';

function damaged(place: string, problem: string): MemdeskError {
  return new MemdeskError('invalid', `${place} of the log is damaged: ${problem}. Repair or delete it, and try again.`);
}

function measureOf(value: unknown, place: string): ShadowMeasure {
  if (value === undefined) throw damaged(place, 'it is not one whole JSON record');
  const parsed = shadowMeasureSchema.safeParse(value, { error: plainWords });
  if (!parsed.success) throw damaged(place, describeIssues(parsed.error, 'record').join('; '));
  return parsed.data;
}

/** Reads JSON Lines, or the list that `--json` prints. No line is skipped, since a damaged one might be the leak. */
export function readShadowLog(text: string): ShadowMeasure[] {
  const whole = parseStored(text);
  if (whole !== undefined) return [whole].flat().map((value, index) => measureOf(value, `Record ${index + 1}`));
  // Trimming also drops the byte order marks of logs that were joined.
  const lines = text.split('\n').map((line) => line.trim());
  return lines.flatMap((line, index) => (line === '' ? [] : measureOf(parseStored(line), `Line ${index + 1}`)));
}
