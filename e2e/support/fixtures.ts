import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { test as base } from '@playwright/test';
import { BUILT_CLI } from '../setup/build.js';
import { hasPython, PYTHON_MISSING } from '../setup/python.js';
import { type PythonPackage, pythonPackage } from './python-package.ts';
import { createSandbox, type Program, program, type Sandbox } from './sandbox.ts';
import { type Server, startServer } from './server.ts';

interface Fixtures {
  sandbox: Sandbox;
  /** The built command. */
  memdesk: Program;
  /** Starts a command that serves, on a free port, and stops it after the test. */
  listen: (args: string[], bin?: string) => Promise<Server>;
  /** Serves the store at `db`. */
  serve: (db: string, ...flags: string[]) => Promise<Server>;
  /** A demo of this test's own. */
  demo: Server;
  python: PythonPackage;
}

export const MEMDESK_BIN = resolve(process.env.MEMDESK_BIN || BUILT_CLI);

export const test = base.extend<Fixtures>({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's dependencies from this pattern.
  sandbox: async ({}, provide) => {
    const folder = realpathSync(mkdtempSync(join(tmpdir(), 'memdesk-test-')));
    await provide(createSandbox(folder));
    rmSync(folder, { recursive: true, force: true });
  },

  memdesk: ({ sandbox }, provide) => provide(program(sandbox, process.execPath, MEMDESK_BIN)),

  listen: async ({ sandbox }, provide) => {
    const servers: Server[] = [];
    await provide(async (args, bin = MEMDESK_BIN) => {
      const server = await startServer(sandbox, [bin, ...args, '--port', '0', '--no-open']);
      servers.push(server);
      return server;
    });
    await Promise.all(servers.map((server) => server.stop()));
  },

  serve: ({ listen }, provide) => provide((db, ...flags) => listen(['serve', '--db', db, ...flags])),

  demo: async ({ listen }, provide) => provide(await listen(['demo'])),

  python: async ({ sandbox }, provide, testInfo) => {
    if (!hasPython()) {
      if (process.env.CI === 'true') throw new Error(PYTHON_MISSING);
      testInfo.skip(true, PYTHON_MISSING);
    }
    await provide(pythonPackage(sandbox));
  },
});
