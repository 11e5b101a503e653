import { matchAt, matchesOf, type Span, spanOf } from './span.ts';
import { isWords } from './stand-ins.ts';

const KIND = 'a private key';
const ARMOUR = /-{4,5} ?(BEGIN|END) [A-Z\d ]{0,30}(?:PRIVATE|SECRET) KEY(?: BLOCK)? ?-{4,5}/g;
/** A key's lines may be flattened, escaped, quoted in a mail or joined as strings in code. */
const JOINT = /(?:\\{1,2}[nr]|[\s"',>#\\]|\+(?=\s)){0,80}/y;
const HEADER =
  /(?:Proc-Type|DEK-Info): ?[\w,-]+|(?:Version|Comment|Hash|Charset|Subject): (?:(?![\w+/]{40}|-{4})[^\r\n\\]){0,200}/y;
const BASE64 = /(?:[A-Za-z\d+/=]|\\\/){1,4096}/y;
const LINE_OF_KEY = /[A-Za-z\d+/]{40,}={0,2}/g;
const PUTTY = /(?<=Private-Lines: \d{1,3}\r?\n)(?:[A-Za-z\d+/=]{1,80}\r?\n){0,200}[A-Za-z\d+/=]{1,80}(?=\r?\n|$)/g;
const MOST_DOUBTFUL = 2;

/** Where the key that starts at `from` ends, if there is one. It may be cut off, and prose may follow it. */
function bodyOf(text: string, from: number): { end: number; reachesEnd: boolean } {
  let end = from;
  let isOnOwnLines = true;
  let doubtful = 0;
  let at = from;
  while (doubtful <= MOST_DOUBTFUL) {
    const joint = matchAt(JOINT, text, at);
    at += joint.length;
    isOnOwnLines &&= /\n|\\n/.test(joint);
    const header = matchAt(HEADER, text, at);
    const piece = header || matchAt(BASE64, text, at);
    if (piece === '') break;
    at += piece.length;
    if (header) continue;
    const isKey = (piece.length >= 8 && !isWords(piece)) || (end > from && piece.endsWith('='));
    [end, doubtful] = isKey ? [at, 0] : [end, doubtful + 1];
  }
  return {
    end,
    reachesEnd:
      /^-{4,5} ?END/.test(text.slice(at, at + 9)) &&
      doubtful <= MOST_DOUBTFUL &&
      (end > from || (isOnOwnLines && doubtful > 0)),
  };
}

export function* privateKeysIn(text: string): Generator<Span> {
  const marks = [...matchesOf(ARMOUR, text)];
  let done = 0;
  for (const [position, { 0: mark, 1: edge, index }] of marks.entries()) {
    if (index < done) continue;
    const after = index + mark.length;
    if (edge === 'BEGIN') {
      const next = marks[position + 1];
      const { end, reachesEnd } = bodyOf(text, after);
      done = reachesEnd && next?.[1] === 'END' ? next.index + next[0].length : end;
      if (done > after) yield { start: index, end: done, kind: KIND };
      continue;
    }
    // An end that no body led to: the first line is missing, or a log put something before each line.
    for (const line of matchesOf(LINE_OF_KEY, text.slice(done, index))) {
      if (!/^[\da-f]+$/.test(line[0]) && !isWords(line[0])) yield spanOf(line[0], done + line.index, KIND);
    }
    done = after;
  }
  if (text.includes('Private-Lines: ')) for (const key of matchesOf(PUTTY, text)) yield spanOf(key[0], key.index, KIND);
}
