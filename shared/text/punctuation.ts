// Tells sentence punctuation from the same characters in a number, a sign, a unit, a path or an operator.
// A doubtful mark stays: a repeat that is kept costs a line, and a correction that is dropped is lost.

const RUN = /[.,:;!?…。、，！？；：।]+|[-–—]+|["'`‘’“”„«»「」()[\]]/g;
const STOP = /^[.,:;!?…。、，！？；：।]/;
const DASH = /^[-–—]/;
const ENCLOSING = /["'`‘’“”„«»「」()[\]]/g;
const FAMILIES = ['()[]', '"“”„', "'‘’", '`', '«»', '「」'];

const LETTER = /[\p{L}\p{M}]/u;
const DIGIT = /\p{N}/u;
const WORD = /[\p{L}\p{M}\p{N}]/u;
const UNSPACED = /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Thai}]/u;
const OPERATOR = /[=<>+*/^%&|×÷−]/;
const CALCULATION = /[=<>*^|×÷−]|&&|[ \d][-+/%] ?\d| [+/%] |\b[a-z] ?[-+/] ?[a-z]\b/;
const ENDS_IN_OPERAND = /(?:\p{N}|(?:^|[^\p{L}\p{M}'’])[a-z]|[)\]=<>*/+]) $/u;
const STARTS_WITH_OPERAND = /^ (?:[-.(]?\p{N}|[a-z](?: [^\p{L}]|[^\p{L}\p{M}'’ ]|$))/u;
/** A word that is a path, a flag, an address or an assignment, in which a hyphen is no space. */
const CODE_WORD = /^-|[/\\_=@]|\.[a-z]/;
const NEAR = 4;

/** The ends of the text count as spaces. */
const at = (text: string, index: number): string => text[index] ?? ' ';

/** Whether what is at `index` and after it, past any closing marks and stops, is the end of a word. */
function endsWord(text: string, index: number): boolean {
  return /^["'`‘’“”»«」)\].,:;!?…。、，]*(?:[ –—]|$)/.test(text.slice(index, index + NEAR * 2));
}

/** Where the quotation marks and brackets are that only set words off, and the apostrophes. */
function enclosingPunctuation(text: string): Set<number> {
  const found = new Set<number>();
  const open = FAMILIES.map((): number[] => []);
  for (const { 0: mark, index } of text.matchAll(ENCLOSING)) {
    const [before, after] = [at(text, index - 1), at(text, index + 1)];
    const family = FAMILIES.findIndex((marks) => marks.includes(mark));
    const opened = open[family] ?? [];
    const isBracket = family === 0;
    if ("'‘’`".includes(mark) && WORD.test(before) && LETTER.test(after) && !UNSPACED.test(after)) {
      found.add(index);
      continue;
    }
    if (isBracket && '(['.includes(mark)) {
      opened.push(index);
      continue;
    }
    const start = opened.pop();
    if (start !== undefined) {
      for (const end of [start, index]) found[setsWordsOff(text, start, index, isBracket) ? 'add' : 'delete'](end);
    } else if (!isBracket && !isUnitOrPrime(text, index)) {
      found.add(index);
      if (!WORD.test(before) || UNSPACED.test(before)) opened.push(index);
    }
  }
  return found;
}

/** As in 6' and 2", or x' and f'(x). */
function isUnitOrPrime(text: string, index: number): boolean {
  if (!`'’"”`.includes(at(text, index))) return false;
  return /(?:\p{N}['’]?|(?:^|[^\p{L}\p{M}])[a-z]['’]?)$/u.test(text.slice(Math.max(0, index - 3), index));
}

const LONGEST_FORMULA = 200;

function setsWordsOff(text: string, start: number, end: number, isBracket: boolean): boolean {
  const inside = text.slice(start + 1, Math.min(end, start + LONGEST_FORMULA));
  const before = at(text, start - 1);
  const lead = before === ' ' ? at(text, start - 2) : before;
  if (!/[^ .,:;!?'"`()[\]–—-]/.test(inside) || lead === '=') return false;
  if (!isBracket) return true;
  const brackets = at(text, start) + at(text, end);
  const isAside = brackets === '()' || (brackets === '[]' && LETTER.test(inside));
  const standsApart = UNSPACED.test(before) || (/[ "'“‘«(]/.test(before) && endsWord(text, end + 1));
  const trail = at(text, end + 1) === ' ' ? at(text, end + 2) : ' ';
  const isOperand = OPERATOR.test(trail) || (OPERATOR.test(lead) && at(text, start - 3) === ' ');
  return isAside && standsApart && !isOperand && !CALCULATION.test(inside);
}

function isStop(text: string, run: string, index: number): boolean {
  const end = index + run.length;
  const [before, after] = [at(text, index - 1), at(text, end)];
  if (after === '=' || /^! [=*/+]/.test(text.slice(index, index + 3)) || (DIGIT.test(before) && DIGIT.test(after)))
    return false;
  if (UNSPACED.test(after) || /^\p{So}/u.test(text.slice(end, end + 2)) || /[^.,:;!?]/.test(run)) return true;
  if (!endsWord(text, end)) {
    // Only a comma, a semicolon or an ellipsis is often typed with no space after it.
    return /^(?:[,;]|\.{3})$/.test(run) && WORD.test(before) && (LETTER.test(after) || /["'“‘(]/.test(after));
  }
  if (/["'`“‘([]/.test(before) && /["'`”’)\]]/.test(after) && !WORD.test(at(text, index - 2))) return false;
  if (before !== ' ')
    return !(
      run === '?:' ||
      (/[/\\]/.test(before) && run.length > 1) ||
      /^ \$[?!]/.test(at(text, index - 2) + before + run)
    );
  // French sets some stops apart. A lone dot is a folder, and a last comma or colon is being named.
  if (end === text.length) return /^(?:[!?]+|\.{3,})$/.test(run);
  return /^(?:[,:;!?]|\.{3,})$/.test(run) && !standsBetweenOperands(text, index, end);
}

function standsBetweenOperands(text: string, start: number, end: number): boolean {
  return (
    ENDS_IN_OPERAND.test(text.slice(Math.max(0, start - NEAR), start)) &&
    STARTS_WITH_OPERAND.test(text.slice(end, end + NEAR))
  );
}

function isPause(text: string, run: string, index: number, isInCode: () => boolean, isEquation: boolean): boolean {
  const end = index + run.length;
  const [before, after] = [at(text, index - 1), at(text, end)];
  const isHyphens = run.includes('-');
  if (before === ' ' && after === ' ') {
    const isBeforeValue = isHyphens && index > 0 && (isEquation || /[\p{N}./-]/u.test(at(text, end + 1)));
    return !isBeforeValue && !standsBetweenOperands(text, index, end) && !(isHyphens && end === text.length);
  }
  if (/^ [a-z][-–][a-z](?!\p{L})/u.test(at(text, index - 2) + text.slice(Math.max(0, index - 1), end + 2)))
    return false;
  if (isHyphens) return run === '-' && /\p{L}/u.test(before) && /\p{L}/u.test(after) && !isInCode();
  if (before === ' ') return index === 0 && LETTER.test(after);
  // After one or two letters it is a sign, as in a blood group or a grade.
  if (endsWord(text, end)) return /\p{L}{3}$/u.test(text.slice(Math.max(0, index - 3), index));
  return !OPERATOR.test(before) && before !== '(' && /[\p{L}"'“‘]/u.test(after);
}

/** A space for each mark that only punctuates a sentence. `text` is in lower case, with single spaces. */
export function withoutSentencePunctuation(text: string): string {
  const enclosing = enclosingPunctuation(text);
  const isEquation = text.includes('=');
  let word = { end: -1, isCode: false };
  const isInCode = (index: number): boolean => {
    if (index > word.end) {
      const end = text.indexOf(' ', index) >>> 0;
      word = { end, isCode: CODE_WORD.test(text.slice(text.lastIndexOf(' ', index) + 1, end)) };
    }
    return word.isCode;
  };
  return text.replace(RUN, (run, index: number) => {
    if (STOP.test(run)) return isStop(text, run, index) ? ' ' : run;
    if (DASH.test(run)) return isPause(text, run, index, () => isInCode(index), isEquation) ? ' ' : run;
    return enclosing.has(index) ? ' ' : run.replace(/[‘’]/, "'").replace(/[“”]/, '"');
  });
}
