import { expect, test } from 'vitest';
import { decoderFor, decodeText } from './decode-text.ts';

const TEXT = 'Café\n“5 €”';
const file = 'notes.txt';
const utf16 = (text: string): Buffer => Buffer.from(text, 'utf16le');
const bytesOf = (text: string): Buffer => Buffer.from(text, 'latin1');
const WESTERN = bytesOf('Caf\xe9\r\n\x935 \x80\x94');

test.each([
  ['UTF-8', Buffer.from(TEXT), undefined],
  ['UTF-8 with a mark and CRLF', Buffer.from(`\ufeff${TEXT.replace('\n', '\r\n')}`), undefined],
  ['UTF-16LE with its mark', utf16(`\ufeff${TEXT}`), undefined],
  ['UTF-16BE with its mark', utf16(`\ufeff${TEXT}`).swap16(), undefined],
  ['UTF-16 with no mark, when it is named', utf16(TEXT), 'utf-16le'],
  ['windows-1252, when it is named', WESTERN, 'windows-1252'],
  ['what its mark says, whatever is named', utf16(`\ufeff${TEXT}`), 'windows-1252'],
])('text is read as %s', (_, bytes, encoding) => {
  expect(decodeText(bytes, { file, encoding })).toBe(TEXT);
});

test('every printable byte of windows-1252 from 0x80 to 0x9F is its own character, not a control', () => {
  const unassigned = [0x81, 0x8d, 0x8f, 0x90, 0x9d];
  const bytes = Uint8Array.from({ length: 32 }, (_, index) => 0x80 + index).filter(
    (byte) => !unassigned.includes(byte),
  );
  expect(decodeText(bytes, { file, encoding: 'cp1252' })).toBe('€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ');
});

test.each([
  ['windows-1252', WESTERN, undefined, /^notes\.txt is not valid UTF-8: line 1 .* --encoding windows-1252\.$/],
  ['UTF-8 with one stray byte', Buffer.concat([Buffer.from(`${TEXT}\n`), bytesOf('\x92')]), undefined, /line 3/],
  ['UTF-8 that ends inside a character', Buffer.from(TEXT).subarray(0, -1), undefined, /line 2/],
  ['UTF-16 of plain letters with no mark', utf16('Tea'), undefined, /NUL bytes.* --encoding utf-16le/],
  ['UTF-16 with no mark', utf16(TEXT), undefined, /NUL bytes.* --encoding utf-16le/],
  ['UTF-16 that is called windows-1252', utf16(TEXT), 'windows-1252', /NUL bytes/],
  ['UTF-16 that ends inside a character', utf16(`\ufeff${TEXT}`).subarray(0, -1), undefined, /UTF-16LE.*mark/],
  ['what is not in the named encoding', bytesOf('\x81 '), 'shift_jis', /not valid SHIFT_JIS/],
])('%s is refused with its cause', (_, bytes, encoding, message) => {
  expect(() => decodeText(bytes, { file, encoding })).toThrow(message);
});

test('a character may be split between two pieces of a stream', () => {
  const bytes = Buffer.from(TEXT);
  const [first, second] = [bytes.subarray(0, 4), bytes.subarray(4)];
  const decode = decoderFor(first, { file });
  expect(decode(first, false) + decode(second, true)).toBe(TEXT);
});
