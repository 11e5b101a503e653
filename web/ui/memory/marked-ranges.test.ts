import fc from 'fast-check';
import { expect, test } from 'vitest';
import { passagesAround, piecesOf } from './marked-ranges.ts';

test('whatever the offsets, the pieces hold the text exactly and split no character', () => {
  const text = fc.array(fc.constantFrom('tea', ' ', '東京', '👩‍🔬')).map((words) => words.join(''));
  const offset = fc.integer({ min: -5, max: 40 });
  fc.assert(
    fc.property(text, fc.array(fc.record({ start: offset, end: offset })), (whole, ranges) => {
      const pieces = piecesOf(whole, { start: 0, end: whole.length }, ranges);
      const texts = pieces.map(({ start, end }) => whole.slice(start, end));
      expect(texts.join('')).toBe(whole);
      expect(texts.filter((piece) => /\p{Cs}/u.test(piece))).toEqual([]);
    }),
    { seed: 1 },
  );
});

test('a passage is the whole words around a mark, and a mark beyond the text has none', () => {
  const text = `${'before '.repeat(100)}fifty${' after'.repeat(100)}`;
  const passages = passagesAround(text, [
    { start: 700, end: 705 },
    { start: 5000, end: 5005 },
  ]);
  expect(passages.map(({ start, end }) => text.slice(start, end))).toEqual([
    expect.stringMatching(/^(before ){15,25}fifty( after){20,30}$/),
  ]);
});
