import { expect, test } from 'vitest';
import { withFlagsSpeltOut } from './flag-prefixes.ts';

test('a shortened flag keeps its meaning when a later one begins the same way', () => {
  const spelt = ['--s', '--so', '--sor', '--p', '--o'].map((flag) => withFlagsSpeltOut(['facts', flag, 'x'])[1]);
  expect(spelt).toEqual(['--status', '--source', '--sort', '--peer', '--observer']);
});
