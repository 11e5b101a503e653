import { matchAt, matchesOf, matchFrom, type Span, spanOf, withoutClosing } from './span.ts';
import { isCode, isWords, standsIn } from './stand-ins.ts';

// Credentials of any shape, which a name, a header or a command's flag gives away.

const NAME = String.raw`pass(?:word|wd|phrase|code)|_pass|(?<![a-z])pwd|(?<!pub(?:lic)?)_key(?==)|secret|token|credentials?|(?:api|access|private|secret|auth|account|signing|encryption|master)[_ .-]?key(?:_base)?`;
const SEPARATOR = String.raw`(?:\\?["']|\*\*|\`)?\]?(?:[ \t]{0,20}(?::=|=>|:-(?=\w)|[:=：](?![=:?+]|-\}))(?:\*\*(?= ))?[ \t]{0,20}| is:? )`;
const LABEL = new RegExp(String.raw`(${NAME})(${SEPARATOR})|--(?:[a-z]{1,20}-){0,2}(${NAME}) (?!-)`, 'gi');
const QUOTE = /\\?["']|[`“‘]/y;
/** A comma, semicolon or ampersand ends a value only where something else clearly starts. */
const BARE_VALUE =
  /(?:[^\s"'`,;&\\。，、”’]|[,;&](?![\w.%[\]-]{1,40}[=:(])(?=[^\s"'])|&(?![^\s"'])|\\(?![nr"'])){1,8000}/y;
const REST_OF_QUOTED = /[^\n"'`\\”’]{0,200}(?=\\?["'`”’])/y;
/** Digits that belong to a word of the trade, and a measure such as "256-bit". */
const TECHNICAL =
  /(?:base|b|sha-?|md|oauth|auth|utf-?|u?int|float|aes-?|[hre]s|ec|ed|x|s|v)(?:[0-8]|16|32|64|128|256|384|509|512|25519)(?![a-z\d])|^\d{1,4}-(?=[a-z]+$)/g;
const LONGEST_NAME = 200;

function withoutTechnicalDigits(value: string): string {
  const words = value.replace(/(?<=[a-z\d])(?=[A-Z][a-z])/g, '_').toLowerCase();
  return words.replace(TECHNICAL, (term, index: number) => (/[a-z]/.test(words.charAt(index - 1)) ? term : ''));
}

/** Whether a value is unlike the word that prose or code would have after such a name. */
function looksSecret(value: string, name: string, separator: string): boolean {
  if (/^_key$/i.test(name)) return name === '_KEY' && value.length >= 16 && !isWords(value);
  if (/^(?:[a-z]+_)*password$/.test(value.slice(0, LONGEST_NAME))) return false;
  const isPassword = /^_?p(?:ass|wd)/i.test(name);
  if (isPassword && separator === '=' && name === name.toUpperCase()) return value.length >= 4;
  if (value.length < 6) return false;
  if (!/\p{L}/u.test(value)) return isPassword ? /^[\d!@#$%^&*]+$/.test(value) : /^\d{16,}$/.test(value);
  if (!isWords(value)) return value.length >= 12 || /[\d!@#$%^&*]/.test(value);
  const isExclaimed = !isPassword || (separator.includes('is') && value === value.toLowerCase());
  const plain = withoutTechnicalDigits(isExclaimed ? value.replace(/[!*?]{1,9}$/, '') : value);
  return /[a-z]/i.test(value) && /[\d!@#$%^&*]/.test(plain);
}

function* assignmentsIn(text: string): Generator<Span> {
  let next = 0;
  for (let found = matchFrom(LABEL, text, next); found; found = matchFrom(LABEL, text, next)) {
    const [label, assigned, separator = ' ', flag = ''] = found;
    next = found.index + label.length;
    const quote = matchAt(QUOTE, text, next);
    const start = next + quote.length;
    const written = matchAt(BARE_VALUE, text, start);
    const value = withoutClosing(written);
    if (written.length > LONGEST_NAME) next = start + written.length;
    const isCommand = quote === '`' && separator === '=' && text[start + written.length] === ' ';
    if (isCommand || !looksSecret(value, assigned ?? flag, separator) || standsIn(value)) continue;
    if (/^`?$/.test(quote) && isCode(value, text.slice(start, start + LONGEST_NAME))) continue;
    const rest = quote && matchAt(REST_OF_QUOTED, text, start);
    const secret = rest.length > value.length ? rest : value;
    yield spanOf(secret, start, 'a password or key');
    next = start + secret.length;
  }
}

/** Each ends in a group, which is the secret if it passes the test. */
const FRAMES: [kind: string, pattern: RegExp, test?: (value: string) => boolean][] = [
  ['an access token', /\bBearer ([\w.~+/-]{20,}=*)/g, (value) => !isWords(value)],
  [
    'an access token',
    /\bAuthorization["']?: ?["']?(?:(?:Basic|Bearer|Token|Bot|Api-?Key) )?([\w.~+/-]{8,}=*)/gi,
    (value) => !isWords(value) || /^[a-z]+\d+$|=$/i.test(value),
  ],
  ['a password', /\bcurl\b(?:[^\n]|(?<=\\)\n){0,200}? (?:-u ?|--user[ =])['"]?[^\s:]{1,100}:([^\s'"`]+)/g],
  ['a password', /\b(?:mysql|mariadb)\w{0,10} (?:[^\n|;&]{0,200}? )?-p['"]?([^\s'"`]{3,})/g],
  ['a password', /\bsshpass -p ?['"]?([^\s'"`]+)/g],
];

export function* labelledCredentialsIn(text: string): Generator<Span> {
  yield* assignmentsIn(text);
  for (const [kind, pattern, test = (value: string) => value !== 'password'] of FRAMES) {
    for (const { 0: whole, 1: written = '', index } of matchesOf(pattern, text)) {
      const value = withoutClosing(written);
      if (!standsIn(value) && test(value)) yield spanOf(value, index + whole.length - written.length, kind);
    }
  }
}
