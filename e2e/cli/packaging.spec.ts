import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from '@playwright/test';
import manifest from '../../package.json' with { type: 'json' };
import { realModelFolder } from '../../server/testing/real-model.ts';
import { ROOT } from '../setup/commands.js';
import { MEMDESK_BIN, test } from '../support/fixtures.ts';
import { program, type Sandbox } from '../support/sandbox.ts';

/** Lays the tarball out as `npm install` would, but links the checkout's dependencies to spare a compile. */
async function installTarball(sandbox: Sandbox): Promise<string> {
  const args = ['pack', '--ignore-scripts', '--silent', `--pack-destination=${sandbox.folder}`];
  const tarball = execFileSync('npm', args, { cwd: ROOT, encoding: 'utf8' }).trim();
  await program(sandbox, 'tar').output(['-xzf', tarball]);

  const installed = join(sandbox.folder, 'package');
  mkdirSync(join(installed, 'node_modules'));
  for (const name of Object.keys(manifest.dependencies)) {
    symlinkSync(join(ROOT, 'node_modules', name), join(installed, 'node_modules', name), 'junction');
  }
  return installed;
}

test('the packed tarball serves the demo from outside the checkout', async ({ sandbox, listen, page }) => {
  const installed = await installTarball(sandbox);
  const bin = join(installed, manifest.bin.memdesk);
  expect(readFileSync(bin, 'utf8')).toMatch(/^#!\/usr\/bin\/env node\n/);
  expect(readdirSync(installed)).not.toContain('server');

  const server = await listen(['demo'], bin);
  expect(await server.api('status')).toMatchObject({ demo: true, counts: { pending_proposals: 11 } });

  const { items } = await server.api('listProposals');
  await page.goto(server.url);
  for (const { title } of items) await expect(page.getByText(title).first()).toBeVisible();
});

test('the packed tarball runs the built-in model, with one WebAssembly file', async ({ sandbox }) => {
  test.slow();
  const installed = await installTarball(sandbox);
  const files = readdirSync(join(installed, 'dist'), { recursive: true, encoding: 'utf8' });
  expect(files.filter((file) => file.endsWith('.wasm'))).toHaveLength(1);
  const memdesk = program(sandbox, process.execPath, join(installed, manifest.bin.memdesk));
  const model = await realModelFolder();
  await memdesk.output(['config', 'set', 'embeddings.model', model]);
  expect(await memdesk.json(['embed', '--local'])).toMatchObject({ model });
});

test('the packed tarball lists the licence of each library in its two bundles', async ({ sandbox }) => {
  const dist = join(await installTarball(sandbox), 'dist');
  function listedIn(build: string): string[] {
    const list = readFileSync(join(dist, build, 'third-party-licenses.md'), 'utf8');
    expect(list).toContain('Permission is hereby granted');
    const entries = [...list.matchAll(/^## (\S+) - \d\S*(.*)$/gm)];
    for (const [heading, , identifier] of entries) expect(identifier, heading).toMatch(/^ \(.+\)$/);
    return entries.map(([, name = '']) => name);
  }
  expect(listedIn('web')).toEqual(
    expect.arrayContaining(['react', 'react-dom', 'react-aria-components', 'lucide-react', 'vite', 'rolldown']),
  );

  // The command is not minified, so its comments say which package each part came from.
  const code = readdirSync(join(dist, 'server'), { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.js'))
    .map((file) => readFileSync(join(dist, 'server', file), 'utf8'))
    .join('\n');
  const bundled = [...code.matchAll(/^\/\/.*node_modules\/((?:@[^/]+\/)?[^/]+)/gm)].map(([, name = '']) => name);
  expect(bundled).toContain('zod');
  const listed = listedIn('server');
  const expected = new Set([...bundled, 'fastify', 'rolldown', 'minimatch', 'content-type', 'onnxruntime-web']);
  expect([...expected].filter((name) => !listed.includes(name))).toEqual([]);
});

test('a SQLite addon that is missing or does not load is named, with the command that builds it', async ({
  sandbox,
  memdesk,
}) => {
  await memdesk.output(['init']);
  const app = join(sandbox.folder, 'app');
  cpSync(join(dirname(MEMDESK_BIN), '..'), app, { recursive: true });
  sandbox.write('app/package.json', { type: 'module' });
  for (const name of ['better-sqlite3/package.json', 'better-sqlite3/lib', 'bindings', 'file-uri-to-path'])
    cpSync(join(ROOT, 'node_modules', name), join(app, 'node_modules', name), { recursive: true });
  const addon = join(app, 'node_modules/better-sqlite3');

  async function expectRefusal(cause: string): Promise<void> {
    for (const command of ['peers', 'doctor', 'backup', 'demo', 'serve']) {
      const { code, stderr } = await program(sandbox, process.execPath, join(app, 'server/memdesk.js')).run([command]);
      expect([code, stderr], command).toEqual([1, expect.stringContaining(cause)]);
      expect(stderr).toContain(`npm run install --prefix ${addon}`);
    }
  }
  await expectRefusal('npm did not run its install script');
  mkdirSync(join(addon, 'build'));
  sandbox.write('app/node_modules/better-sqlite3/build/better_sqlite3.node', 'built for something else');
  await expectRefusal(`does not load in Node ${process.version}`);
});
