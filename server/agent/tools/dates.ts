import { z } from 'zod';
import { dayOf } from '../../../shared/dates.ts';
import { dateSchema, type ValidityEdit, validityIn } from '../../../shared/schemas/validity.ts';
import type { Store } from '../../store/store.ts';
import { zoneOf } from '../../store/tables/validity.ts';

/** A model may not know the time, or even the date. */
export function isPresent(date: string | undefined): boolean {
  return date === 'now' || date === 'today';
}

export function dateArgument(description: string): z.ZodOptional<z.ZodString> {
  return z
    .string()
    .trim()
    .overwrite((text) => dateSchema.safeParse(text).data ?? (isPresent(text.toLowerCase()) ? text.toLowerCase() : text))
    .refine((text) => text === '' || isPresent(text) || dateSchema.safeParse(text).success, {
      error: ({ input }) => `${dateSchema.safeParse(input).error?.issues[0]?.message}, or "now"`,
    })
    .describe(description)
    .optional();
}

export function dateMeant(store: Store, date: string | undefined): string | undefined {
  return isPresent(date) ? store.now() : date || undefined;
}

export interface DateArguments {
  valid_from?: string | undefined;
  valid_until?: string | undefined;
}

/** A new fact that lasts until today still holds. */
export function datesOfNewFact(store: Store, { valid_from, valid_until }: DateArguments): ValidityEdit {
  return validityIn({
    valid_from: dateMeant(store, valid_from),
    valid_until: valid_until === 'today' ? dayOf(zoneOf(store), store.now()) : dateMeant(store, valid_until),
  });
}
