import { MemdeskError } from '../../shared/errors.ts';
import { dateSchema } from '../../shared/schemas/validity.ts';

/** A flag's date as the store writes it. The error names the flag. */
export function dateFlag(flag: string, given: string | undefined): string | undefined {
  const { data, error } = dateSchema.optional().safeParse(given);
  if (error) throw new MemdeskError('invalid', `${flag} ${error.issues[0]?.message}.`);
  return data;
}

export interface TimeFlags {
  asOf?: string;
  includeEnded?: true;
}

export function timeAskedBy({ asOf, includeEnded }: TimeFlags): { as_of?: string; include_ended?: boolean } {
  return { as_of: dateFlag('--as-of', asOf), include_ended: includeEnded };
}
