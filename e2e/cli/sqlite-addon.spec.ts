import { appendFileSync, chmodSync, cpSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from '@playwright/test';
import type { DoctorReport } from '../../server/doctor/doctor.ts';
import { ROOT } from '../setup/commands.js';
import { cloneInto } from '../support/clone.ts';
import { test } from '../support/fixtures.ts';
import { type Outcome, program, type Sandbox } from '../support/sandbox.ts';

test.skip(process.platform !== 'linux', 'It appends to a shared library, and names the tools of Linux.');

const ADDON = 'node_modules/better-sqlite3/build/Release/better_sqlite3.node';
const SET_UP = ['--eval', "import('./e2e/setup/dependencies.js').then(({ installSqlite }) => installSqlite())"];

/** A clone with its own copy of better-sqlite3, but for the addon itself. */
function cloneWithoutAddon(sandbox: Sandbox): void {
  cloneInto(sandbox);
  rmSync(join(sandbox.folder, 'node_modules'));
  for (const name of ['better-sqlite3/package.json', 'better-sqlite3/lib', 'bindings', 'file-uri-to-path'])
    cpSync(join(ROOT, 'node_modules', name), join(sandbox.folder, 'node_modules', name), { recursive: true });
}

test('set-up and doctor warn of an addon that aborts this Node, and not once Node is upgraded', async ({ sandbox }) => {
  cloneWithoutAddon(sandbox);
  const addon = join(sandbox.folder, ADDON);
  mkdirSync(dirname(addon), { recursive: true });
  cpSync(join(ROOT, ADDON), addon);
  appendFileSync(addon, 'RemoveEnvironmentCleanupHook');
  await program(sandbox, process.execPath, 'dist/server/memdesk.js').output(['init']);

  async function verdictsIn(version: string): Promise<object> {
    const pretend = sandbox.write('as.cjs', `Object.defineProperty(process.versions, 'node', { value: '${version}' })`);
    const node = program(sandbox, process.execPath, '--require', pretend);
    const { checks } = await node.json<DoctorReport>(['dist/server/memdesk.js', 'doctor']);
    return { setUp: await node.run(SET_UP), doctor: checks.find(({ name }) => name === 'sqlite_addon') };
  }
  const fix = expect.stringContaining('Use Node 24.22');
  expect(await verdictsIn('24.21.0')).toMatchObject({
    setUp: { code: 0, stderr: fix },
    doctor: { status: 'warning', findings: [{ fix }] },
  });
  expect(await verdictsIn('24.22.0')).toMatchObject({ setUp: { code: 0, stderr: '' }, doctor: { status: 'ok' } });
});

test('when the addon cannot be built, set-up names just the tools that are missing', async ({ sandbox }) => {
  cloneWithoutAddon(sandbox);
  const PATH = join(sandbox.folder, 'bin');
  const succeeds = sandbox.write('succeeds', '#!/bin/sh\n');
  chmodSync(succeeds, 0o755);
  // No npm is on this PATH either, so nothing is fetched.
  function setUpGiven(tools: string[], env: NodeJS.ProcessEnv = {}): Promise<Outcome> {
    for (const tool of tools) symlinkSync(succeeds, join(PATH, tool));
    return program({ ...sandbox, env: { PATH, ...env } }, process.execPath).run(SET_UP);
  }
  const saying = (text: string): object => ({ code: 1, stderr: expect.stringContaining(text) });

  expect(await setUpGiven([])).toMatchObject(
    saying('lacks Python 3 (python3), make (make), a C compiler (cc), and a C++ compiler (g++). Install'),
  );
  expect(await setUpGiven(['python', 'make', 'cc'])).toMatchObject(saying('lacks a C++ compiler (g++). Install'));
  expect(await setUpGiven(['g++'], { CXX: 'clang++' })).toMatchObject(saying('lacks a C++ compiler (clang++).'));
  expect(await setUpGiven([], { CXX: 'g++ -O2' })).toMatchObject(saying('Fix the error above'));
});
