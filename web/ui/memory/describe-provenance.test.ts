import { expect, test } from 'vitest';
import { describeProvenance } from './describe-provenance.ts';

test.each([
  [{ source_file: 'USER.md', entry_index: 2 }, 'Entry 2 of USER.md in Hermes'],
  [{ source_file: 'MEMORY.md' }, 'MEMORY.md in Hermes'],
  [{ honcho_workspace: 'home', honcho_session_name: null }, 'A conclusion in Honcho workspace home'],
  [
    { honcho_workspace: 'home', honcho_session_name: 'dm' },
    'A conclusion in Honcho workspace home, drawn from session dm',
  ],
  [{ source_file: { name: 'user' } }, null],
])('the provenance %j reads as %j', (provenance, words) => {
  expect(describeProvenance(provenance)).toBe(words);
});
