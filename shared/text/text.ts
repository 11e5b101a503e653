import { withoutSentencePunctuation } from './punctuation.ts';

/** Unicode sorts a letter's marks in quadratic time. No script has this many on one, so a longer run goes in parts. */
const MANY_MARKS = /([\p{M}\uff9e\uff9f]{32})/u;

export function normalised(text: string, form: 'NFC' | 'NFD' | 'NFKC'): string {
  if (text.length < 1_000) return text.normalize(form);
  return text
    .split(MANY_MARKS)
    .map((part) => part.normalize(form))
    .join('');
}

/** Lower case with the folds that `toLowerCase` leaves out, so that "Straße" equals "STRASSE". */
export function foldCase(text: string): string {
  return normalised(text, 'NFC').toLowerCase().replaceAll('ß', 'ss').replaceAll('ς', 'σ');
}

/** Equal for texts that differ only in case and spacing. */
export function lightForm(text: string): string {
  // A lone space is not matched, so that most texts need no copy.
  return foldCase(text)
    .replace(/\s{2,}|[^\S ]/g, ' ')
    .trim();
}

const PUNCTUATION = /[!?;"'`‘’“”„«»()[\]{}…—–。、，！？；：「」।]|(?<!\d)[.,:]|[.,:](?!\d)/gu;
const JOINING_HYPHEN = /-(?<=\p{L}-)(?=\p{L})|-(?<=(?:^|\s)-)-*(?=\s)/gu;
/** Most facts, and they need none of the slower steps. */
const PLAIN_SENTENCE = /^[A-Za-z\d]+(?: [A-Za-z\d]+)*\.?$/;

const plainSentenceForm = (text: string): string => (text.endsWith('.') ? text.slice(0, -1) : text).toLowerCase();
const unlabelled = (text: string): string => lightForm(text).replace(/^preference:/, '');

/**
 * Equal for texts that make the same statement: it also ignores sentence punctuation.
 * Every other mark stays, since "C++" is not "C#", ".5" is not "5" and "!=" is not "=".
 */
export function statementForm(text: string): string {
  if (PLAIN_SENTENCE.test(text)) return plainSentenceForm(text);
  const light = unlabelled(text);
  return /[\p{L}\p{N}\p{So}]/u.test(light) ? lightForm(withoutSentencePunctuation(light.trim())) : light;
}

/**
 * For keys that stores hold, so it never changes. Texts with one `statementForm` have one `keyForm`, but ".5" and "5" do
 * too: it finds candidates, and does not show that two texts say the same.
 */
export function keyForm(text: string): string {
  if (PLAIN_SENTENCE.test(text)) return plainSentenceForm(text);
  const light = unlabelled(text);
  return lightForm(light.replace(PUNCTUATION, ' ').replace(JOINING_HYPHEN, ' ')) || light;
}

const INVISIBLE = /[\p{Cc}\p{Cf}\p{Cs}\u2028\u2029\u115f\u1160\u3164\uffa0\u{e0100}-\u{e01ef}]/gu;
const JOINING_SCRIPTS = 'Arab Syrc Nkoo Deva Beng Guru Gujr Orya Taml Telu Knda Mlym Sinh Tibt Mymr Khmr Mong'.replace(
  /(\w+) ?/g,
  '\\p{sc=$1}',
);
/** Arabic's vowel points belong to no one script. */
const JOINS_BEFORE = new RegExp(
  String.raw`(?:[${JOINING_SCRIPTS}\p{Emoji_Modifier}]|[\u064b-\u065f\u0670\u0640]|\p{Extended_Pictographic}\ufe0f?)$`,
  'u',
);
/** A Latin word or a number takes its ending after a joiner too. */
const JOINS_AFTER = new RegExp(String.raw`^[${JOINING_SCRIPTS}]`, 'u');
const FLAG_TAGS = /\u{1f3f4}[\u{e0061}-\u{e007a}]{0,6}$/u;

/** Emoji and several scripts need joiners, and regional flags need tags: those hide nothing. */
function belongsInText(character: string, before: string, next: string): boolean {
  if ('\t\n\r'.includes(character)) return true;
  if (character === '\u200c' || character === '\u200d')
    return JOINS_BEFORE.test(before) || (JOINS_AFTER.test(next) && !/\p{Cf}$/u.test(before));
  return character >= '\u{e0061}' && character <= '\u{e007f}' && FLAG_TAGS.test(before);
}

/** Spells out each character that a reader could not see, as in `⟨U+200B⟩`. */
export function revealHidden(text: string): string {
  return text.replace(INVISIBLE, (character, offset: number) => {
    if (belongsInText(character, text.slice(Math.max(0, offset - 14), offset), text.charAt(offset + 1)))
      return character;
    const code = (character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0');
    return `⟨U+${code}⟩`;
  });
}

/** Cuts to at most `length` UTF-16 units with an ellipsis, never through a surrogate pair. */
export function shorten(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** Text for use inside a one-line message. */
export function quoted(text: string): string {
  return `"${shorten(text, 120).replace(/\s+/g, ' ')}"`;
}

export function capitalised(text: string): string {
  return text.replace(/^./, (letter) => letter.toUpperCase());
}

export function formatNumber(count: number): string {
  return count.toLocaleString('en-US');
}

export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${formatNumber(count)} ${count === 1 ? noun : nouns}`;
}

export function sameLines(a: readonly string[], b: readonly string[]): boolean {
  return a.length === b.length && a.every((line, index) => line === b[index]);
}
