import { expect, test } from 'vitest';
import { SHORTCUTS } from './keys.ts';

test('no two commands share a key', () => {
  const keys = Object.values(SHORTCUTS).map(({ key }) => key);
  expect(keys.filter((key, index) => keys.indexOf(key) !== index)).toEqual([]);
});
