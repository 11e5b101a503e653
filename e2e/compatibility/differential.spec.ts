import { mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from '@playwright/test';
import { shorten } from '../../shared/text/text.ts';
import { ROOT } from '../setup/commands.js';
import { test } from '../support/fixtures.ts';
import { IMPORTS, MARKDOWN } from './differential/imports.ts';
import { INVALID_PATCHES, UNUSUAL_PATCHES, VALID_PATCHES } from './differential/patches.ts';
import { LISTS, PACKETS, RECALL, USAGE } from './differential/reading.ts';
import { compare } from './differential/step.ts';
import { MAINTENANCE, REPAIRS } from './differential/writing.ts';

const SCRIPT = {
  lists: LISTS,
  'usage errors and failures': USAGE,
  'search and context': RECALL,
  packets: PACKETS,
  repairs: REPAIRS,
  'consolidate and maintenance': MAINTENANCE,
  'valid patches': VALID_PATCHES,
  'invalid patches': INVALID_PATCHES,
  'unusual patches': UNUSUAL_PATCHES,
  'Markdown imports': IMPORTS,
};

for (const [topic, steps] of Object.entries(SCRIPT)) {
  test(`${topic} differ from the Python package only as documented`, async ({ sandbox, python, memdesk }) => {
    for (const [name, text] of Object.entries(MARKDOWN)) {
      mkdirSync(join(sandbox.folder, dirname(name)), { recursive: true });
      sandbox.write(name, text);
    }
    for (const step of steps) {
      const { exits, differences } = await compare({ sandbox, python, memdesk }, step);
      const label = [shorten(step.run, 100), step.with].filter(Boolean).join(', with ');
      expect.soft({ exits, differences: differences.toSorted() }, label).toEqual({
        exits: step.exits ?? 0,
        differences: Object.values(step.differs ?? {})
          .flat()
          .toSorted(),
      });
    }
  });
}

test('the script shows each difference that the docs list, and no other', () => {
  const [shown = ''] = readFileSync(join(ROOT, 'docs/compatibility.md'), 'utf8').split('\n## Outside the script');
  const documented = [...shown.matchAll(/^\| \*\*(.+?)\*\* \|/gm)].map(([, name]) => name);
  const named = Object.values(SCRIPT)
    .flat()
    .flatMap(({ differs = {} }) => Object.keys(differs));
  expect(new Set(named)).toEqual(new Set(documented));
});
