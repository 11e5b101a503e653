import { z } from 'zod';
import { isDay, readDate } from '../dates.ts';
import { quoted } from '../text/text.ts';
import { timestampSchema } from './rows.ts';

/** A date as someone gives it. */
export const dateSchema = z
  .string()
  .refine((text) => readDate(text) !== null, {
    error: ({ input }) =>
      `is ${quoted(String(input))}, which is not a date; write a day such as 2026-03-14, or a time such as 2026-03-14T09:30:00Z`,
  })
  .overwrite((text) => readDate(text) ?? text);

const DATE_FORMS = "a day in the person's zone (YYYY-MM-DD), or an exact time";
const START = `When it became true: ${DATE_FORMS}`;
const END = `When it stops: through ${DATE_FORMS}`;

/** What has been said of when a fact holds, and whether it is always told. */
export const validitySchema = z.object({
  valid_from: z.string().nullable().describe(START),
  valid_until: z.string().nullable().describe(END),
  pinned: z.boolean(),
});
export type Validity = z.infer<typeof validitySchema>;

export const NO_VALIDITY: Validity = { valid_from: null, valid_until: null, pinned: false };

/** What is left out stays as it is. `null` takes a date away. */
export const validityEditShape = {
  valid_from: dateSchema.nullable().optional().describe(START),
  valid_until: dateSchema.nullable().optional().describe(END),
  pinned: z.boolean().optional().describe('Always in the prompt'),
};
export type ValidityEdit = z.infer<z.ZodObject<typeof validityEditShape>>;

export const VALIDITY_FIELDS = validitySchema.keyof().options;
export const SIDES = ['valid_from', 'valid_until'] as const;

export const phaseSchema = z.enum(['holds', 'ended', 'upcoming']);
export type Phase = z.infer<typeof phaseSchema>;

/** When a stored fact holds, with the defaults filled in. */
export const periodSchema = z.object({
  valid_from: z.string().describe(`${START}. By default, its creation or its first cited message.`),
  valid_until: z.string().nullable().describe(`${END}. A superseded fact has ended by then at the latest.`),
  first_day: z
    .string()
    .nullable()
    .describe("`valid_from` as a day in the person's zone, or null if it was learned after its end"),
  last_day: z.string().nullable().describe("`valid_until` as a day in the person's zone"),
  phase: phaseSchema.describe('How those dates stand to the present, whatever its status'),
  pinned: z.boolean(),
});
export type Period = z.infer<typeof periodSchema>;

export const useSchema = z.object({
  use_count: z.number().describe('How often an agent was told it, or found it by a search'),
  last_used_at: timestampSchema.nullable(),
});
export type Use = z.infer<typeof useSchema>;

export const asOfSchema = z
  .union([z.literal(''), dateSchema])
  .optional()
  .describe('What held at this time, or at the end of this day');

/** The given fields alone. */
export function validityIn({ valid_from, valid_until, pinned }: ValidityEdit): ValidityEdit {
  return Object.fromEntries(
    Object.entries({ valid_from, valid_until, pinned }).filter(([, value]) => value !== undefined),
  );
}

export function describeDate(date: string): string {
  return isDay(date) ? date : `${date} UTC`;
}

/** Such as "from 2026-03-10, until 2026-03-14, pinned". Empty if there is nothing to say. */
export function describeValidity({ valid_from, valid_until, pinned }: ValidityEdit): string {
  return [
    valid_from && `from ${describeDate(valid_from)}`,
    valid_until && `until ${describeDate(valid_until)}`,
    pinned && 'pinned',
  ]
    .filter(Boolean)
    .join(', ');
}
