import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../testing/desk.ts';
import { addonHazard } from './unsafe-addon.js';

// As the symbol tables of real builds spell them.
const ADD = '_ZN4node25AddEnvironmentCleanupHookEPN2v87IsolateEPFvPvES3_';
const REMOVE = '_ZN4node28RemoveEnvironmentCleanupHookEPN2v87IsolateEPFvPvES3_';

function addonImporting(...symbols: string[]): string {
  const folder = scratchFolder();
  mkdirSync(join(folder, 'build/Release'), { recursive: true });
  writeFileSync(join(folder, 'build/Release/better_sqlite3.node'), symbols.join('\0'));
  return folder;
}

test('an addon from the newer headers is a hazard in every Node 24 before 24.22, and in no other', () => {
  const folder = addonImporting(ADD, REMOVE);
  const versions = ['22.19.0', '24.2.0', '24.18.1', '24.19.0', '24.21.3', '24.22.0', '24.100.0', '26.0.0'];
  expect(versions.filter((version) => addonHazard(folder, version))).toEqual(versions.slice(1, 5));
});

test('an addon that is prebuilt, from older headers or missing is no hazard', () => {
  expect(addonHazard(addonImporting(ADD), '24.21.0')).toBeNull();
  expect(addonHazard(scratchFolder(), '24.21.0')).toBeNull();
});
