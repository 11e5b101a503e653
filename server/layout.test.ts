import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';

const ROOT = join(import.meta.dirname, '..');

/** Each row may import only the rows below it. */
const LAYERS = [
  ['testing'],
  ['cli'],
  ['doctor'],
  ['http', 'mcp', 'chat'],
  ['hosts'],
  ['agent'],
  ['patches'],
  ['importers'],
  ['browse'],
  ['review'],
  ['recall'],
  ['models'],
  ['jobs', 'net'],
  ['store'],
];
const MOST_FILES_IN_A_FOLDER = 25;

interface Override {
  files: string[];
  rules: { 'no-restricted-imports'?: [string, { patterns: { regex: string }[] }] };
}

/** The folders that the linter lets source in `folder` import. Of the overrides that name it, the last counts. */
function allowedFrom(folder: string): string[] {
  const { overrides } = JSON.parse(readFileSync(join(ROOT, '.oxlintrc.json'), 'utf8')) as { overrides: Override[] };
  const own = overrides.filter(({ files }) => files.includes(`server/${folder}/**`)).at(-1);
  const patterns = own?.rules['no-restricted-imports']?.[1].patterns ?? [];
  const isRefused = (other: string): boolean =>
    patterns.some(({ regex }) => new RegExp(regex).test(`../${other}/a.ts`));
  return LAYERS.flat().filter((other) => other !== folder && !isRefused(other));
}

test('every folder of the server has a layer', () => {
  const folders = readdirSync(import.meta.dirname, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  expect(folders.map(({ name }) => name).filter((name) => !LAYERS.flat().includes(name))).toEqual([]);
});

test.each(LAYERS.flat())('the linter lets %s import the layers below it, and no other', (folder) => {
  const row = LAYERS.findIndex((folders) => folders.includes(folder));
  expect(allowedFrom(folder)).toEqual(LAYERS.slice(row + 1).flat());
});

test('no folder holds more source files than can be taken in at a glance', () => {
  const folders = ['server', 'shared', 'web', 'e2e']
    .flatMap((top) => readdirSync(join(ROOT, top), { recursive: true, withFileTypes: true }))
    .filter(({ name }) => /(?<!\.test)\.(tsx?|js|css|py)$/.test(name))
    .map(({ parentPath }) => relative(ROOT, parentPath));
  const isCrowded = (folder: string): boolean =>
    folders.filter((one) => one === folder).length > MOST_FILES_IN_A_FOLDER;
  expect([...new Set(folders)].filter(isCrowded)).toEqual([]);
});
