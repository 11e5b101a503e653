import { expect, test } from 'vitest';
import { decodeText } from './decode-text.ts';
import { readJson } from './read-json.ts';

const VALUE = { card_replace: ['Café at 5 €', 'Writes ``` fences'] };
const JSON_TEXT = JSON.stringify(VALUE, null, 2);
const utf16 = (text: string): Buffer => Buffer.from(text, 'utf16le');

test.each<[string, Buffer, string?]>([
  ['a byte order mark', Buffer.from(`\ufeff${JSON_TEXT}`)],
  ['CRLF', Buffer.from(JSON_TEXT.replaceAll('\n', '\r\n'))],
  ['UTF-16LE', utf16(`\ufeff${JSON_TEXT}`)],
  ['UTF-16BE', utf16(`\ufeff${JSON_TEXT}`).swap16()],
  ['UTF-16 with no mark', utf16(JSON_TEXT), 'utf-16le'],
  ['Windows-1252', Buffer.from(JSON_TEXT.replace('€', '\u0080'), 'latin1'), 'windows-1252'],
  ['a code fence', Buffer.from(`\`\`\`json\n${JSON_TEXT}\n\`\`\`\n`)],
  ['a fence on one line', Buffer.from(`\`\`\`${JSON.stringify(VALUE)}\`\`\``)],
  ['a fence among prose, in UTF-16 with CRLF', utf16(`\ufeffHere it is:\r\n\r\n~~~\r\n${JSON_TEXT}\r\n~~~\r\nDone.`)],
])('JSON saved with %s reads like a clean file', (_form, bytes, encoding) => {
  expect(readJson(decodeText(bytes, { file: 'patch.json', encoding }))).toEqual(VALUE);
});

test.each(
  [
    ['', 'is empty'],
    ['{"a": [1,', 'ends too early'],
    ['{"a": "cut', 'ends too early'],
    ['Patch:\n```\n{\n  "a": 1,\n}\n```', 'line 5, column 1'],
    ['```\n{}\n```\nor\n```\n{}\n```', '2 code blocks'],
    ['['.repeat(33) + ']'.repeat(33), 'limit of 32 levels'],
    [`"${'x'.repeat(5 * 1024 * 1024)}"`, 'limit of 5 MB'],
  ].map(([text, cause]) => [cause, text]),
)('unreadable input says why: %s', (cause = '', text = '') => {
  expect(() => readJson(text)).toThrow(cause);
});
