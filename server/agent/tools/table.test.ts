import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { SETTING_NAMES } from '../../../shared/settings.ts';
import { RECORD_TURN, TOOLS, UNLISTED_TOOLS } from './table.ts';

function missingFrom(page: string, names: readonly string[]): string[] {
  const text = readFileSync(new URL(`../../../docs/${page}`, import.meta.url), 'utf8');
  return names.filter((name) => !text.includes(`\`${name}\``));
}

test('every tool and every setting is in the manual', () => {
  const names = [...TOOLS, RECORD_TURN, ...UNLISTED_TOOLS].map(({ name }) => name);
  expect([missingFrom('tools.md', names), missingFrom('cli.md', SETTING_NAMES)]).toEqual([[], []]);
});
