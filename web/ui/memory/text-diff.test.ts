import fc from 'fast-check';
import { expect, test } from 'vitest';
import { diffRows } from './text-diff.ts';

function marked(before: string, after: string): string[] {
  return diffRows([before], [after]).map((row) =>
    row.spans.map(({ text, changed }) => (changed ? `[${text}]` : text)).join(''),
  );
}

test('a reworded line has only its changed words marked', () => {
  expect(marked('Swims on Mondays at noon', 'Swims on Fridays at noon')).toEqual([
    'Swims on [Mondays] at noon',
    'Swims on [Fridays] at noon',
  ]);
});

test('unrelated lines have no words marked', () => {
  expect(marked('Speaks Dutch', 'Plays the cello')).toEqual(['Speaks Dutch', 'Plays the cello']);
});

test('the rows hold both texts exactly', () => {
  const line = fc
    .array(fc.constantFrom('tea', 'milk', ' ', '  ', '東京', '\u200b', '👩‍🔬', '.'))
    .map((words) => words.join(''));
  fc.assert(
    fc.property(fc.array(line), fc.array(line), (before, after) => {
      const without = (kind: string): string[] =>
        diffRows(before, after)
          .filter((row) => row.kind !== kind)
          .map((row) => row.spans.map((span) => span.text).join(''));
      expect([without('added'), without('removed')]).toEqual([before, after]);
    }),
    { seed: 1 },
  );
});
