import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { routes } from '../shared/routes/table.ts';
import { errorCodeSchema } from '../shared/schemas/errors.ts';
import { SETTING_NAMES } from '../shared/schemas/settings.ts';
import { RECORD_TURN, TOOLS, UNLISTED_TOOLS } from './agent/tools/table.ts';
import { COMMANDS } from './cli/command-table.ts';
import { FLAG_CODES } from './review/checks/report.ts';

const ROOT = join(import.meta.dirname, '..');
const MANUAL = readdirSync(join(ROOT, 'docs'))
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);

const read = (page: string): string => readFileSync(join(ROOT, page), 'utf8');
const proseOf = (page: string): string => read(page).replace(/^```.*?^```/gms, '');
const flagsIn = (text: string): string[] => text.match(/--[a-z][a-z-]*/g) ?? [];

/** The rows of the command line's page whose first cell names the command. */
function rowsAbout(command: string): string {
  const named = new RegExp(`^\\|(?:[^|]|\\\\\\|)*\`${command}[ \`]`);
  return read('docs/cli.md')
    .split('\n')
    .filter((line) => named.test(line))
    .join('\n');
}

/** As GitHub makes them. */
function anchorsOf(page: string): string[] {
  return [...proseOf(page).matchAll(/^#+ (.+)/gm)].map(([, heading = '']) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, '')
      .replaceAll(' ', '-'),
  );
}

function linksOf(page: string): { link: string; target: string; anchor?: string }[] {
  return [...proseOf(page).matchAll(/\]\((?!https?:)([^)]+)\)/g)].map(([, link = '']) => {
    const [path, anchor] = link.split('#');
    return { link, target: path ? join(dirname(page), path) : page, anchor };
  });
}

test('every command has an example in its help, and a row in the manual', () => {
  const lacking = COMMANDS.filter(({ name, example }) => !example.startsWith(name) || !rowsAbout(name));
  expect(lacking.map(({ name }) => name)).toEqual([]);
});

test("every flag is in its command's row", () => {
  const undocumented = COMMANDS.flatMap(({ name, flags = [] }) => {
    const documented = flagsIn(rowsAbout(name));
    return flags
      .flatMap(({ usage }) => flagsIn(usage))
      .filter((flag) => !documented.includes(flag))
      .map((flag) => `${name} ${flag}`);
  });
  expect(undocumented).toEqual([]);
});

test("the command line's page names no flag that does not exist", () => {
  const offered = COMMANDS.flatMap(({ flags = [] }) => flags).flatMap(({ usage }) => flagsIn(usage));
  const known = new Set([...offered, '--db', '--json', '--help']);
  expect(flagsIn(read('docs/cli.md')).filter((flag) => !known.has(flag))).toEqual([]);
});

test.each([
  ['tool', 'docs/tools.md', [...TOOLS, RECORD_TURN, ...UNLISTED_TOOLS].map(({ name }) => name)],
  ['route', 'docs/api.md', Object.values(routes).map(({ method, path }) => `${method} ${path}`)],
  ['setting', 'docs/settings.md', SETTING_NAMES],
  ['flag code', 'docs/patches.md', FLAG_CODES],
  ['error code', 'docs/api.md', errorCodeSchema.options],
])('every %s is in %s', (_, page, names) => {
  const text = read(page);
  expect(names.filter((name) => !text.includes(`\`${name}\``))).toEqual([]);
});

test('every relative link leads to a file, and every anchor to a heading', () => {
  const broken = ['README.md', 'AGENTS.md', ...MANUAL].flatMap((page) =>
    linksOf(page)
      .filter(
        ({ target, anchor }) => !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor)),
      )
      .map(({ link }) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});

test('the README links to every page', () => {
  const linked = linksOf('README.md').map(({ target }) => target);
  expect(MANUAL.filter((page) => !linked.includes(join(page)))).toEqual([]);
});

test('the manual stays within 25,000 words, and its page on performance within 1,200', () => {
  const wordsIn = (...pages: string[]): number => pages.flatMap((page) => read(page).match(/\S+/g) ?? []).length;
  expect(wordsIn('README.md', ...MANUAL)).toBeLessThanOrEqual(25_000);
  expect(wordsIn('docs/performance.md')).toBeLessThanOrEqual(1_200);
});
