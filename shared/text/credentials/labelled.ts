import { matchAt, matchFrom, type Span, spanOf, withoutClosing } from './span.ts';
import { describesPassword, isCode, isDesignToken, isWords, standsIn } from './stand-ins.ts';

// Credentials of any shape, which the name before them gives away.

const NAME = String.raw`pass(?:word|wd|phrase|code)|_pass|(?<![a-z])pwd|(?<!pub(?:lic)?)_key(?==)|secret|token|credentials?|(?:api|access|private|secret|auth|account|signing|encryption|master)[_ .-]?key(?:_base)?`;
const SEPARATOR = String.raw`(?:\\?["']|\*\*|\`)?\]?(?:[ \t]{0,20}(?::=|=>|:-(?=\w)|[:=：](?![=:?+]|-\}))(?:\*\*(?= ))?[ \t]{0,20}| is:? )`;
const TYPE = String.raw`(?:&(?:'static )?)?[a-z][\w.]{0,30}(?:[[<][\w ,.|[\]]{1,40}[\]>])?\??`;
/** From a declared name to its literal. Without a space before it, `=` may be the end of base64. */
const DECLARATION = String.raw`(?:(?:: ?${TYPE}(?: ?\| ?${TYPE}){0,3}| string|\[\d{0,4}\]) = |: ?str(?:ing)?=)(?:Secret\w{0,10}\(|Field\((?:default=)?|[bru])?(?=\\?["'])`;
const LABEL = new RegExp(
  String.raw`(${NAME})(${DECLARATION}|${SEPARATOR})|--(?:[a-z]{1,20}-){0,2}(${NAME}) (?!-)`,
  'gi',
);
const QUOTE = /\\?["']|[`“‘]/y;
/** A comma, semicolon or ampersand ends a value only where something else clearly starts. */
const BARE_VALUE =
  /(?:[^\s"'`,;&\\。，、”’]|[,;&](?![\w.%[\]-]{1,40}[=:]|(?<!&)[\w.]{1,40}\()(?=[^\s"'])|&(?![^\s"'])|\\(?![nr"'])){1,8000}/y;
const REST_OF_QUOTED = /[^\n"'`\\”’]{0,200}(?=\\?["'`”’])/y;
/** Digits that belong to a word of the trade, and a measure such as "256-bit". */
const TECHNICAL =
  /(?:base|b|sha-?|md|oauth|auth|utf-?|u?int|float|aes-?|[hre]s|ec|ed|x|s|v)(?:[0-8]|16|32|64|128|256|384|509|512|25519)(?![a-z\d])|^\d{1,4}-(?=[a-z]+$)/g;
const LONGEST_NAME = 200;
const PASSWORD = /^_?p(?:ass|wd)/i;
/** The name of a button or a message, such as `forgot_password`. */
const ACTION = /(?:forgot|reset|change|show|hide|enter|confirm|invalid|wrong|no)[_. -]?$/i;
const JOINED_WORDS = /^(?:[a-z]+(?:_[a-z]+)+|[a-z]{3,}(?:-[a-z]{3,}){2,})$/i;

function withoutTechnicalDigits(value: string): string {
  const words = value.replace(/(?<=[a-z\d])(?=[A-Z][a-z])/g, '_').toLowerCase();
  return words.replace(TECHNICAL, (term, index: number) => (/[a-z]/.test(words.charAt(index - 1)) ? term : ''));
}

/** Whether a value is unlike the word that prose or code would have after such a name. */
function looksSecret(value: string, name: string, separator: string): boolean {
  if (/^_key$/i.test(name)) return name === '_KEY' && value.length >= 16 && !isWords(value);
  if (/^(?:[a-z]+_)*password$/.test(value.slice(0, LONGEST_NAME))) return false;
  const isPassword = PASSWORD.test(name);
  if (isPassword && separator === '=' && name === name.toUpperCase()) return value.length >= 4;
  if (value.length < 6) return false;
  if (!/\p{L}/u.test(value)) return isPassword ? /^[\d!@#$%^&*]+$/.test(value) : /^\d{16,}$/.test(value);
  if (!isWords(value)) return value.length >= 12 || /[\d!@#$%^&*]/.test(value);
  const isExclaimed = isPassword ? separator.includes('is') && value === value.toLowerCase() : !separator.includes('=');
  const said = isExclaimed ? value.replace(/[!*?]{1,9}$/, '') : value;
  // `sha256-hashed` describes a password, and `galaxy-s8` is one.
  const mayBeTechnical =
    !isPassword ||
    separator.includes(' =') ||
    value
      .replace(/(?<=\d)[A-Z]/, '_')
      .toLowerCase()
      .search(TECHNICAL) === 0 ||
    describesPassword(value.replace(/\d/g, ''));
  const plain = mayBeTechnical ? withoutTechnicalDigits(said) : said;
  return /[a-z]/i.test(value) && /[\d!@#$%^&*]/.test(plain);
}

/** Quoted after a password's name, even plain words are the password, unless they read as a form's label. */
function isQuotedPassword(literal: string): boolean {
  const isLabel = /^\p{Lu}[^\p{Lu}\d]*$|^[^\p{sc=Latin}\d]*$/u.test(literal);
  return /^[\p{L}\d].{3}/u.test(literal) && !isLabel && !describesPassword(literal) && !standsIn(literal);
}

/** `my_dog_rex` could be a variable, and is taken for one where the rest of its line looks like code. */
function isJoinedPassword(value: string, separator: string, following: string): boolean {
  if (value.length > LONGEST_NAME || !JOINED_WORDS.test(value) || describesPassword(value)) return false;
  return !/ =|=>|:=/.test(separator) && !/^[^\n([{]*[)\]}]|^[,;]\r?(?:\n|$)|^ ?[=|]/.test(following);
}

export function* labelledCredentialsIn(text: string): Generator<Span> {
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
    const name = assigned ?? flag;
    const before = text.slice(Math.max(0, found.index - 20), found.index);
    if (isCommand || value === '' || (/^token$/i.test(name) && isDesignToken(value, before))) continue;
    const rest = quote && matchAt(REST_OF_QUOTED, text, start);
    const end = start + value.length;
    const isPlainPassword =
      PASSWORD.test(name) &&
      !ACTION.test(before) &&
      (/^`?$/.test(quote)
        ? isJoinedPassword(value, separator, text.slice(end, end + LONGEST_NAME))
        : isQuotedPassword(rest));
    if (!(isPlainPassword || looksSecret(value, name, separator)) || standsIn(value)) continue;
    if (/^`?$/.test(quote) && isCode(value, text.slice(start, start + LONGEST_NAME))) continue;
    const secret = rest.length > value.length ? rest : value;
    yield spanOf(secret, start, 'a password or key');
    next = start + secret.length;
  }
}
