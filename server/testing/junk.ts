import fc from 'fast-check';
import { MemdeskError } from '../../shared/errors.ts';
import { isObject } from '../../shared/text/read-json.ts';

/** `MEMDESK_LONG=1` makes twenty times the runs, and `MEMDESK_SEED` picks other ones. */
export function runs(usual: number): { seed: number; numRuns: number } {
  const { MEMDESK_LONG, MEMDESK_SEED } = process.env;
  return { seed: Number(MEMDESK_SEED ?? 20_260_310), numRuns: MEMDESK_LONG === '1' ? usual * 20 : usual };
}

export const JUNK_TIMEOUT = { timeout: process.env.MEMDESK_LONG === '1' ? 1_200_000 : 60_000 };

const BLANK = ['', ' ', '\n', '\r\n', '\0', '\ufeff', '\u200b', '\u202e', '\u0301', '\ud800', '\u001b[2J'];
const SYNTAX = [
  '"',
  "'",
  '\\',
  '%',
  '*',
  '(',
  '[',
  '{',
  '.',
  '..',
  '/',
  '$&',
  'a OR',
  'NEAR(',
  'x:y',
  '```',
  '§',
  '- ',
];
const BUILT_IN = ['__proto__', 'constructor', 'toString', 'length', 'null'];
const NEARLY_NUMBERS = [
  '-1',
  '0',
  '1.5',
  '1e99',
  '9007199254740991',
  '2026-02-31',
  '0000-00-00',
  '9999-12-31T23:59:59-23:00',
];
const oddWord = fc.constantFrom(...BLANK, ...SYNTAX, ...BUILT_IN, ...NEARLY_NUMBERS, '茶', '😀');

export const junkText = fc.oneof(
  { weight: 4, arbitrary: oddWord },
  fc.array(oddWord).map((words) => words.join('')),
  fc.string({ unit: 'binary' }),
  oddWord.map((word) => word.repeat(4_001)),
);
export const junkNumber = fc.constantFrom(0, -1, 1, 2, 0.5, 2 ** 31, 2 ** 53 - 1, 1 - 2 ** 53, 1e15, 1e308, -1e308);
export const junkValue: fc.Arbitrary<unknown> = fc.oneof(
  { weight: 4, arbitrary: junkText },
  { weight: 2, arbitrary: junkNumber },
  fc.constantFrom<unknown>(null, true, false, [], {}, [null], [[]], [{}], { toString: 1 }),
  fc.jsonValue({ maxDepth: 2 }),
);

type Edit = (value: unknown) => unknown;

const edit: fc.Arbitrary<Edit> = fc.oneof(
  junkValue.map((junk) => () => junk),
  // Junk of the same type gets past the schema.
  fc.tuple(junkText, junkNumber).map(
    ([text, number]) =>
      (old: unknown) =>
        typeof old === 'number' ? number : text,
  ),
  junkText.map((text) => (old: unknown) => (typeof old === 'string' ? old + text : undefined)),
  fc.tuple(junkText, junkValue).map(([key, junk]) => (old: unknown) => {
    if (Array.isArray(old)) return [...(old as unknown[]), ...(old as unknown[])];
    return isObject(old) ? { ...old, [key]: junk } : [old];
  }),
);

function countNodes(value: unknown): number {
  return typeof value === 'object' && value !== null
    ? Object.values(value).reduce<number>((sum, inner) => sum + countNodes(inner), 1)
    : 1;
}

function editNode(root: unknown, place: number, change: Edit): unknown {
  let left = place % countNodes(root);
  const visit = (value: unknown): unknown => {
    if (left-- === 0) return change(value);
    if (Array.isArray(value)) return value.map(visit);
    return isObject(value)
      ? Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, visit(inner)]))
      : value;
  };
  return visit(root);
}

/** Spoils a JSON value in one or two places. */
export const mutation: fc.Arbitrary<Edit> = fc
  .array(fc.tuple(fc.noBias(fc.nat(9_999)), edit), { minLength: 1, maxLength: 2 })
  .map((edits) => (valid: unknown): unknown => {
    const spoilt = edits.reduce((value, [place, change]) => editNode(value, place, change), valid);
    return JSON.parse(JSON.stringify(spoilt ?? null));
  });

export function mutated(valid: fc.Arbitrary<unknown>): fc.Arbitrary<unknown> {
  return fc.tuple(valid, mutation).map(([value, spoil]) => spoil(value));
}

/** Random bytes, or the text with a stretch replaced, in some encoding. */
export function junkBytes(valid: fc.Arbitrary<string>): fc.Arbitrary<Buffer> {
  const spliced = fc
    .tuple(valid, fc.nat(), fc.nat(9), junkText, fc.constantFrom<BufferEncoding>('utf8', 'utf8', 'utf16le', 'latin1'))
    .map(([text, place, cut, junk, encoding]) => {
      const at = place % (text.length + 1);
      return Buffer.from(text.slice(0, at) + junk + text.slice(at + cut), encoding);
    });
  return fc.oneof(
    fc.uint8Array().map((bytes) => Buffer.from(bytes)),
    spliced,
    valid.map((text) => Buffer.from(text)),
  );
}

/** The message with which `work` refuses, if it does. Any other failure is thrown on. */
export async function refusalOf(work: () => unknown): Promise<string | undefined> {
  try {
    await work();
    return undefined;
  } catch (error) {
    if (error instanceof MemdeskError && error.code !== 'internal') return error.message;
    throw error;
  }
}
