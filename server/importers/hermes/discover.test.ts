import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { scratchFolder } from '../../testing/desk.ts';
import { findHermesHomes } from './discover.ts';

test('a readable memory file is offered beside one that is not, and each failure names its file', () => {
  const home = scratchFolder();
  vi.stubEnv('HERMES_HOME', home);
  onTestFinished(() => void vi.unstubAllEnvs());
  // Permissions do not stop root, and a folder in a file's place stops everyone.
  mkdirSync(join(home, 'memories', 'USER.md'), { recursive: true });
  writeFileSync(join(home, 'memories', 'MEMORY.md'), 'Uses pnpm\n§\nDeploys on Fridays');
  writeFileSync(join(home, 'state.db'), 'This is no database, whatever its name.');
  mkdirSync(join(home, 'profiles', 'empty'), { recursive: true });
  expect(findHermesHomes()).toMatchObject([
    {
      markdown: { entries: 2 },
      sessions: null,
      failures: [expect.stringContaining('USER.md'), expect.stringContaining('state.db')],
    },
    { profile: 'empty', markdown: null, sessions: null, failures: [] },
  ]);
});
