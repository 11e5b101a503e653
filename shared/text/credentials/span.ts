/** Where a credential lies in a text, and what to call it. */
export interface Span {
  start: number;
  end: number;
  kind: string;
}

export function spanOf(secret: string, start: number, kind: string): Span {
  return { start, end: start + secret.length, kind };
}

/** As `matchAll`, without its copy of the pattern, which costs more than searching a short text. */
export function* matchesOf(pattern: RegExp, text: string): Generator<RegExpExecArray> {
  for (let found = matchFrom(pattern, text, 0); found; found = matchFrom(pattern, text, found.index + found[0].length))
    yield found;
}

export function matchFrom(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

/** What a sticky pattern matches at `index`, or nothing. */
export function matchAt(pattern: RegExp, text: string, index: number): string {
  return matchFrom(pattern, text, index)?.[0] ?? '';
}

const count = (text: string, character: string): number => text.split(character).length - 1;

/** Without the end of the sentence, and of the brackets, that a value stands in. */
export function withoutClosing(value: string): string {
  let end = value.length;
  const unopened = new Map(
    ['()', '[]', '{}', '<>'].map((pair) => [
      pair.charAt(1),
      count(value, pair.charAt(1)) - count(value, pair.charAt(0)),
    ]),
  );
  for (; end > 0; end -= 1) {
    const last = value.charAt(end - 1);
    const spare = unopened.get(last) ?? 0;
    if (spare > 0) unopened.set(last, spare - 1);
    else if (!'.,;:\\'.includes(last)) break;
  }
  return value.slice(0, end);
}
