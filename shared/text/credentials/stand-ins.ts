// What stands where a secret could, and is none: words, variables, placeholders and code.

/** Longer than any name or expression. It also bounds the work of each pattern here. */
const LONGEST = 200;

const SYLLABLES = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g;
const UNPRONOUNCEABLE = /[^aeiouy]{6}|(.)\1{3}|.{25}/i;

function isWord(part: string): boolean {
  if (part.length <= 4) return true;
  if (!/^[a-z]*(?:\d{1,8}[a-z]*)?$/i.test(part)) return false;
  const words = part.match(SYLLABLES) ?? [];
  const isChoppy = words.length > 2 && words.join('').length < words.length * 3.4;
  const letters = words.join('');
  const lacksVowels =
    /\d/.test(part) && letters.length >= 10 && letters.replace(/[^aeiouy]/gi, '').length < letters.length / 4;
  return (
    !isChoppy &&
    (!lacksVowels || /password|token|secret/i.test(part)) &&
    !words.some((word) => UNPRONOUNCEABLE.test(word))
  );
}

/** Whether a person could have made it up as a name, as against a program at random. */
export function isWords(text: string): boolean {
  if (text.length > LONGEST) return false;
  const parts = text.split(/[^a-z\d]+/i);
  const isGrouped = parts.filter((part) => /[a-z]\d+[a-z]|\d[a-z]+\d/i.test(part)).length > 1;
  return !isGrouped && parts.every(isWord);
}

const SECRET_NOUN = /key|token|secret|pass|pwd?(?![a-z])|credential/i;

/** `$unshine99` is a password, and `$token2` is a variable. */
function isVariableName(name: string): boolean {
  if (!isWords(name)) return false;
  if (/^(?:\D+|\d|[A-Z]+\d{1,2})$/.test(name)) return true;
  if (name.includes('_')) return [name.toLowerCase(), name.toUpperCase()].includes(name);
  return /^(?:[a-z]{0,3}(?:key|token|secret|pass(?:word|wd)?|pwd?)\d{1,2}|[a-z]+\d{1,3}(?:key|token|secret))$/i.test(
    name,
  );
}

/** These may hold spaces, so a value may end before they close. */
const OPENS_SUBSTITUTION =
  /^\\?(?:\$[({]|\{[{%]|\{[a-z_][\w.]{0,60}(?:[([:]|![rs])|#\{|<%|%[({]|\$env:|@[a-z][a-z_.]{2,40}\()/i;
const VARIABLE = /\\?\$(\w+)|%(\w+)(?::[^%]*)?%|[!@](\w+)[!@]|\$?\{[\w.:[\]-]*\}|<[a-z_][\w .-]*>/gi;
const BLANK =
  /^(?:(?:[*•#_.…-]*|x[x_-]{2,})(?:%[sdv])?|!(?:secret|vault|env|ref|sub)|\[[a-z _-]+\]|<[a-z_-]+|none|null|nil|undefined|true|false)$/i;
const ELIDED = /^[\w-]{0,14}(?:\.{3}|…|\*{3,})\w{0,4}$|^(?:[a-z]{1,8}[-_]){1,3}x{4}[x_-]*$/i;
const INSTRUCTION =
  /^[\w.[-]*?(?:(?:your|insert|replace)[\w-]*(?:key|token|secret|pass)|placeholder|redacted|change_?me(?!\d)|[-_]here$)[\w\]-]*$/i;
const REFERENCE = /^(?:(?:~|\.{1,2})[/\\]|\/[a-z]{2,12}\/|[a-z]:\\|(?:op|vault|file|https?):\/\/|(?:env|file|arn):)/i;

function isMadeOfVariables(value: string): boolean {
  const rest = value.replace(VARIABLE, (whole, ...names: unknown[]) => {
    const name = names.slice(0, 3).find((group) => typeof group === 'string');
    return name === undefined || isVariableName(name) ? '\0' : whole;
  });
  // Words may be joined to a variable, as in `$HOME/.keys` or `sk-$SUFFIX`, but `pa$sword` is a password.
  return (
    rest.includes('\0') &&
    /^(?:[\w.-]*[-_/:])?(?:\0+(?:[-_/\\:.[][\w./\\>[\]-]*)?)+$/.test(rest.replace(/\0+/g, '\0')) &&
    isWords(rest)
  );
}

/** A variable of any shell or template, a substitution, a placeholder, or the place where the secret is kept. */
export function standsIn(value: string): boolean {
  if (OPENS_SUBSTITUTION.test(value)) return true;
  if (value.length > LONGEST) return false;
  if (BLANK.test(value) || ELIDED.test(value) || isMadeOfVariables(value)) return true;
  const isName = /^[A-Z][A-Z\d]*(?:_[A-Z\d]+)+$|^[A-Z]+$/.test(value) && SECRET_NOUN.test(value);
  return (isName || INSTRUCTION.test(value) || REFERENCE.test(value)) && isWords(value);
}

/** What messages, schemas, manuals and the names of variables say of a password. */
const ABOUT_PASSWORDS = new Set(
  `password passwords passwd passphrase passcode pass pw pwd secret token key credential credentials your new old current
  required optional invalid incorrect wrong missing empty blank hidden masked hashed hash encrypted expired reset changed
  must should cannot enter least characters short long weak match only same none not unknown example
  string str text varchar type field input value form data arg args param env var config settings vault plain plaintext raw
  flag option argument switch is to and or for with random`.split(/\s+/),
);

/** Whether these are words about a password, as in "must be at least 8 characters" or `user_input`. */
export function describesPassword(value: string): boolean {
  if (!isWords(value) || !/^[a-z][a-z_.-]*$|\s/i.test(value)) return false;
  const words = value.replace(/(?<=[a-z])(?=[A-Z])/g, ' ').toLowerCase();
  return words.split(/[^a-z\d]+/).some((word) => ABOUT_PASSWORDS.has(word));
}

const DESIGN = 'colou?rs?|spacing|font|typography|radius|shadow|border|opacity|palette|theme|design|css|style';
const DESIGN_VALUE = new RegExp(`^(?:--|[$@])?(?:${DESIGN})[-_./]`, 'i');
const DESIGN_QUALIFIER = new RegExp(`(?:${DESIGN})[ _-]?$`, 'i');

/** A design system's name for a colour or a size. `before` is the text that leads up to the word "token". */
export function isDesignToken(value: string, before: string): boolean {
  const isName = /^#[\da-f]{3,8}$/i.test(value) || (/[-_./]/.test(value) && isWords(value));
  return isName && (DESIGN_VALUE.test(value) || DESIGN_QUALIFIER.test(before));
}

const NAMES = /^[&*!(]{0,2}[$@]?[a-z_]\w*(?:(?:[?!]?\.|::|->)[a-z_]\w*)*/i;
const OBJECTS =
  /^[$@]?(?:self|this|process|os|env|import|config|conf|cfg|settings|req|request|res|response|args|opts|options|params|props|data|ctx|var|secrets)\W/i;

/** A call, an index or a member. `following` is the text from the value on, since arguments may hold spaces. */
export function isCode(value: string, following: string): boolean {
  const [names] = NAMES.exec(value.slice(0, LONGEST)) ?? [];
  if (!names || !isWords(names)) return false;
  const rest = following.slice(names.length, LONGEST);
  if (/^!?[([<]/.test(rest)) {
    const isPassword = /^[A-Z][a-z]+\d*[([]\d+[)\]]/.test(value);
    return !isPassword && /^!?.(?:\r?\n|$|["']|[^\n]*(?:[)\]>][?!]?(?:[\s.,;:`"'}]|$)|,\s))/.test(rest);
  }
  if (!/^[!?]?$/.test(value.slice(names.length))) return false;
  const [, ...members] = names.split(/\.|::|->/);
  if (members.length > 0)
    return OBJECTS.test(names) || /^\D*$/.test(names) || /(?:key|token|secret|password)$/i.test(names);
  return /^[&*][a-z_]+$/i.test(names);
}
