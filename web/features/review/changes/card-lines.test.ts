import fc from 'fast-check';
import { expect, test } from 'vitest';
import { type CardLine, cardLines, movedKeys, stateOf, withMove, withText } from './card-lines.ts';

const base = ['Vegetarian', 'Swims on Mondays', 'Speaks Dutch'];
const proposed = ['Vegetarian', 'Swims on Fridays', 'Plays the cello'];
const linesFor = (draft: string[]): CardLine[] => cardLines(base, proposed, draft);
const rows = (draft: string[]): unknown[] => linesFor(draft).map((line) => [line.base, line.text, stateOf(line)]);
const keyAt = (index: number): string => linesFor(proposed)[index]?.key ?? '';

test('a reworded line is one decision, and unrelated lines are a removal and an addition', () => {
  expect(rows(proposed)).toEqual([
    ['Vegetarian', 'Vegetarian', 'unchanged'],
    ['Swims on Mondays', 'Swims on Fridays', 'accepted'],
    ['Speaks Dutch', null, 'accepted'],
    [null, 'Plays the cello', 'accepted'],
  ]);
});

test('skipped lines stay in sight, and can be accepted again in their place', () => {
  expect(rows(base)).toEqual([
    ['Vegetarian', 'Vegetarian', 'unchanged'],
    ['Swims on Mondays', 'Swims on Mondays', 'skipped'],
    ['Speaks Dutch', 'Speaks Dutch', 'skipped'],
    [null, null, 'skipped'],
  ]);
  expect(withText(linesFor(base), keyAt(3), 'Plays the cello')).toEqual([...base, 'Plays the cello']);
});

test('a line that is rewritten completely is still the same line', () => {
  const draft = withText(linesFor(proposed), keyAt(3), 'Violinist');
  expect(linesFor(draft)[3]).toEqual({ key: keyAt(3), base: null, proposed: 'Plays the cello', text: 'Violinist' });
});

test('a line moves past removed lines, and not past the ends', () => {
  expect(withMove(linesFor(proposed), keyAt(3), -1)).toEqual(['Vegetarian', 'Plays the cello', 'Swims on Fridays']);
  expect(withMove(linesFor(proposed), keyAt(0), -1)).toEqual(proposed);
  expect(withMove(linesFor(proposed), keyAt(3), 1)).toEqual(proposed);
});

test('a skipped line keeps its place when other lines have moved', () => {
  expect(cardLines(['a'], ['a', 'b', 'c'], ['b', 'a']).map((line) => line.proposed)).toEqual(['b', 'a', 'c']);
});

test('a line that only moved is marked as moved, not as removed and added', () => {
  const draft = ['Speaks Dutch', 'Vegetarian', 'Swims on Mondays'];
  const lines = cardLines(base, draft, draft);
  expect(lines.map(stateOf)).toEqual(['unchanged', 'unchanged', 'unchanged']);
  expect([...movedKeys(base, lines)]).toEqual([lines[0]?.key]);
});

test('every line of all three versions is shown exactly once, and the draft keeps its order', () => {
  const card = fc.array(fc.constantFrom('a b', 'a c', 'a b c', 'd', 'e f', 'e', 'g'), { maxLength: 7 });
  fc.assert(
    fc.property(card, card, card, (stored, offered, draft) => {
      const lines = cardLines(stored, offered, draft);
      const version = (name: 'base' | 'proposed' | 'text'): string[] => lines.flatMap((line) => line[name] ?? []);
      expect(version('text')).toEqual(draft);
      expect(version('base').sort()).toEqual(stored.toSorted());
      expect(version('proposed').sort()).toEqual(offered.toSorted());
      expect(new Set(lines.map((line) => line.key)).size).toBe(lines.length);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('a line keeps its key when another writer puts a line above it', () => {
  const keysOf = (stored: string[]): string[] =>
    cardLines(stored, [...stored, 'Plays the cello'], [...stored, 'Plays the cello']).map(({ key }) => key);
  expect(keysOf(['Lives in Ghent', ...base]).slice(1)).toEqual(keysOf(base));
});
