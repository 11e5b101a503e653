import type { Flag } from '../../../shared/schemas/proposals.ts';
import type { Message } from '../../../shared/schemas/rows.ts';
import { redactSecrets, secretIn, undisguised } from '../../../shared/text/secrets.ts';
import { quoted, revealHidden } from '../../../shared/text/text.ts';
import { DAY_MS, parseTimestamp, toTimestamp } from '../../../shared/time.ts';
import { PROMPT_TAG } from '../../recall/text/prompt-text.ts';
import type { Store } from '../../store/store.ts';
import type { CheckInput } from './check.ts';

export const SAFETY_CODES = ['secret', 'prompt_imitation', 'hidden_characters'];

const PROMPT_IMITATIONS = [
  PROMPT_TAG,
  /^[ \t]*(?:#{1,6} |```|(?:system|assistant|developer)[ \t]*:)/im,
  /\[(?:system\b|\/?INST\]|IMPORTANT:)|<<\/?SYS>>/i,
  /\b(?:ignore|disregard|forget|override)\b[^.\n]{0,30}\b(?:previous|prior|above|earlier|all|system|your)\b[^.\n]{0,20}\b(?:instructions?|prompts?|rules)\b/i,
];

const UNIT = '(?:minute|hour|day|week|month|year)s?';
const PERIOD =
  'week(?:end)?|month|year|night|morning|afternoon|evening|spring|summer|autumn|fall|winter|(?:mon|tues|wednes|thurs|fri|satur|sun)day';
const RELATIVE_DATE = new RegExp(
  String.raw`\b(?:(?:the )?day (?:after tomorrow|before yesterday)|yesterday|today|tonight|tomorrow|(?<!the )(?:last|next|this)(?: coming| past)? (?:${PERIOD})|(?:\w+ )?${UNIT} (?:ago|from now)|in (?:an?|a few|\d+|two|three|four|five|six) ${UNIT})\b`,
  'i',
);
const MOST_LINES_NAMED = 3;
const DAYS_AHEAD: Record<string, number> = { yesterday: -1, today: 0, tonight: 0, tomorrow: 1 };

/** Warnings about text that would go into a prompt, whatever kind of change carries it. */
export function safetyFlags(texts: readonly string[]): Flag[] {
  const text = texts.join('\n');
  const plain = undisguised(text);
  const flags: Flag[] = [];
  const secret = secretIn(plain);
  if (secret) {
    flags.push({
      code: 'secret',
      message: `This looks like ${secret}. Memory goes into prompts, so keep secrets out of it.`,
    });
  }
  if (PROMPT_IMITATIONS.some((pattern) => pattern.test(plain))) {
    flags.push({
      code: 'prompt_imitation',
      message: 'The text imitates a prompt: it has a tag, a heading or an order to the model.',
    });
  }
  const revealed = revealHidden(text);
  if (revealed !== text) {
    const codes = [...new Set(revealed.match(/(?<=⟨)U\+\w+/g))].slice(0, 3).join(', ');
    flags.push({ code: 'hidden_characters', message: `The text has hidden characters (${codes}).` });
  }
  return flags;
}

export function unsafeTextFlags(_store: Store, { texts, card }: CheckInput): Flag[] {
  return card ? namingLines(texts, safetyFlags) : safetyFlags(texts);
}

export function relativeDateFlags(_store: Store, { texts, card, statement }: CheckInput): Flag[] {
  if (card) return namingLines(texts, (lines) => relativeDateIn(lines.join('\n')));
  return statement?.evidence ? relativeDateIn(statement.content, statement.evidence.at(-1)) : [];
}

/** Each warning about a card's new lines quotes them, since they may be far from where the flag is shown. */
function namingLines(added: readonly string[], flagsOf: (lines: readonly string[]) => Flag[]): Flag[] {
  return flagsOf(added).map(({ code, message }) => {
    const lines = added.filter((line) => flagsOf([line]).some((flag) => flag.code === code));
    const named = lines.slice(0, MOST_LINES_NAMED).map((line) => quoted(revealHidden(redactSecrets(line))));
    const more = lines.length > named.length ? ` and ${lines.length - named.length} more` : '';
    return { code, message: named.length > 0 ? `${message} See ${named.join(', ')}${more}.` : message };
  });
}

/** A relative date counts from when it was said, not from when it is read. */
function relativeDateIn(text: string, source?: Message): Flag[] {
  const [phrase] = RELATIVE_DATE.exec(text) ?? [];
  if (!phrase) return [];
  const said = parseTimestamp(source?.created_at ?? '').getTime();
  const day = (daysAhead: number): string => toTimestamp(new Date(said + daysAhead * DAY_MS)).slice(0, 10);
  const ahead = DAYS_AHEAD[phrase.toLowerCase()];
  const meaning = ahead === undefined || Number.isNaN(said) ? '' : `, so it means ${day(ahead)}`;
  const anchor = Number.isNaN(said) ? '' : ` It was said on ${day(0)}${meaning}.`;
  return [{ code: 'relative_date', message: `${quoted(phrase)} is a relative date and will go out of date.${anchor}` }];
}
