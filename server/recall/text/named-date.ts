const MONTHS = 'january february march april may june july august september october november december'.split(' ');
/** People tell of a day in the week that follows it, or of their plans on its eve. */
const DAYS_AROUND = [-1, 0, 1, 2, 3, 4, 5, 6, 7];

const MONTH = `(?<name>${MONTHS.map((month) => `${month}|${month.slice(0, 3)}`).join('|')})`;
const DAY = String.raw`(?<day>[0-3]?\d)(?:st|nd|rd|th)?`;
const YEAR = String.raw`(?:,? (?<year>(?:19|20)\d\d))`;
/** A month needs a number or a preposition beside it, since "may", "march" and "April" are other things too. */
const FORMS = [
  String.raw`\b(?<year>(?:19|20)\d\d)-(?<month>[01]\d)(?:-(?<day>[0-3]\d))?\b`,
  String.raw`(?:(?<year>\d{4})[年년] ?)?(?<month>1?\d)[月월](?: ?(?<day>[0-3]?\d)[日号일])?`,
  String.raw`\b${DAY}\.? (?:of )?${MONTH}\b${YEAR}?`,
  String.raw`\b${MONTH}\.? ${DAY}\b${YEAR}?`,
  String.raw`\b${MONTH}${YEAR}\b`,
  String.raw`\b(?<=(?:in|of|during|last|this|since|early|late|mid)[ -])${MONTH}\b`,
].map((form) => new RegExp(form, 'i'));

/** A month or a day that a query names. Without a year, it is that month or day in any year. */
export interface NamedDate {
  text: string;
  year: string | undefined;
  /** As `MM`. */
  month: string;
  /** As `MM-DD`, and none if only the month is named. */
  days: string[];
}

export function namedDateIn(query: string): NamedDate | null {
  for (const form of FORMS) {
    const match = form.exec(query);
    if (!match?.groups) continue;
    const { name, year, day } = match.groups;
    const month = name
      ? MONTHS.findIndex((full) => full.startsWith(name.toLowerCase())) + 1
      : Number(match.groups.month);
    if (month < 1 || month > 12) continue;
    const dayAfter = (offset: number): string =>
      new Date(Date.UTC(Number(year ?? 2024), month - 1, Number(day) + offset)).toISOString().slice(5, 10);
    return { text: match[0], year, month: String(month).padStart(2, '0'), days: day ? DAYS_AROUND.map(dayAfter) : [] };
  }
  return null;
}

export function nearnessTo({ year, month, days }: NamedDate, timestamp: string): 'day' | 'month' | null {
  if (year && !timestamp.startsWith(year)) return null;
  if (days.includes(timestamp.slice(5, 10))) return 'day';
  return timestamp.slice(5, 7) === month ? 'month' : null;
}
