import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { scratchFolder } from '../../testing/desk.ts';
import { storePath } from './location.ts';

test("the store is the named one, else the environment's, else the one that Hermes' profile uses", () => {
  const home = scratchFolder();
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv('HERMES_HOME', home).stubEnv('MEMDESK_DB', '');
  expect(storePath()).toBe(join(home, 'memory', 'local_memory.sqlite'));
  writeFileSync(join(home, 'memdesk.json'), '\ufeff{"db": "shared.sqlite"}');
  expect(storePath()).toBe(join(home, 'shared.sqlite'));
  vi.stubEnv('MEMDESK_DB', join(home, 'env.sqlite'));
  expect([storePath(), storePath(join(home, 'named'))]).toEqual([join(home, 'env.sqlite'), join(home, 'named')]);
});
