import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from '@playwright/test';
import { test as base } from '../support/fixtures.ts';
import { program } from '../support/sandbox.ts';

const SKILL = 'skills/local-memory-maintenance/SKILL.md';

interface Home {
  path(name?: string): string;
  read(name: string): string;
  write(name: string, text: string): void;
}

const test = base.extend<{ home: Home }>({
  home: ({ sandbox }, provide) => {
    const path = (name = ''): string => join(sandbox.env.HERMES_HOME ?? '', name);
    return provide({
      path,
      read: (name) => readFileSync(path(name), 'utf8'),
      write(name, text) {
        mkdirSync(dirname(path(name)), { recursive: true });
        writeFileSync(path(name), text);
      },
    });
  },
});

test("install and uninstall leave Hermes' config, other providers and the store alone", async ({ memdesk, home }) => {
  const others = ['config.yaml', 'plugins/local_memory/__init__.py'];
  for (const name of others) home.write(name, '# mine');
  await memdesk.output(['init']);
  expect(await memdesk.json(['install-shim', '--where'])).toMatchObject({ installed: false });
  expect(await memdesk.json(['install-shim', '--package-root', 'anywhere'])).toMatchObject({
    shim: home.path('plugins/memdesk/__init__.py'),
    plugin_skill: { source: home.path(`plugins/memdesk/${SKILL}`) },
    copied_skill_cleanup: { exists: false, removed: false, reason: 'not_present' },
  });
  expect(await memdesk.json(['install-shim', '--uninstall'])).toMatchObject({ removed: true });

  expect(readdirSync(home.path('plugins'))).toEqual(['local_memory']);
  expect(others.map((name) => home.read(name))).toEqual(['# mine', '# mine']);
  expect(readdirSync(home.path()).sort()).toEqual(['config.yaml', 'memory', 'plugins']);
  expect(existsSync(home.path('memory/local_memory.sqlite'))).toBe(true);
});

test('folders that Memdesk did not write are preserved', async ({ memdesk, home }) => {
  home.write(SKILL, 'mine');
  expect(await memdesk.json(['install-shim'])).toMatchObject({
    copied_skill_cleanup: { managed: false, reason: 'unmanaged_copy_preserved' },
  });
  await memdesk.output(['install-shim', '--uninstall']);
  home.write('plugins/memdesk/__init__.py', 'mine');
  for (const args of [['install-shim'], ['install-shim', '--uninstall'], ['sync-skills']])
    expect(await memdesk.run(args)).toMatchObject({ code: 1, stderr: expect.stringContaining('left alone') });
  expect([home.read(SKILL), home.read('plugins/memdesk/__init__.py')]).toEqual(['mine', 'mine']);
});

test('a named store is backed up and remembered for the named profile only', async ({ memdesk, python, home }) => {
  const db = await python.writeStore({ peers: [{ id: 'owner', display_name: 'Owner', kind: 'human' }] });
  home.write('profiles/work/memdesk.json', '{"agent": "scribe"}');
  const { stderr } = await memdesk.run(['--db', db, 'install-shim', '--hermes-home', home.path('profiles/work')]);
  expect(existsSync(/Backed up the store to (.*)/.exec(stderr)?.[1] ?? '')).toBe(true);
  expect(JSON.parse(home.read('profiles/work/memdesk.json'))).toEqual({ agent: 'scribe', db });
  expect(readdirSync(home.path())).toEqual(['profiles']);
});

test("the Python package's copy of the skill gives way, and ours survives an install", async ({
  memdesk,
  python,
  home,
}) => {
  await python.output(['sync-skills', '--hermes-home', home.path()]);
  const reasonOf = async (...flags: string[]): Promise<string> =>
    (await memdesk.json<{ copied_skill_cleanup: { reason: string } }>(['install-shim', ...flags])).copied_skill_cleanup
      .reason;
  expect(await reasonOf('--keep-copied-skill')).toBe('kept_by_request');
  expect(await reasonOf()).toBe('managed_copy_superseded_by_plugin_skill');
  expect(existsSync(home.path(SKILL))).toBe(false);

  await python.output(['sync-skills', '--hermes-home', home.path()]);
  expect(await memdesk.json(['sync-skills'])).toMatchObject({ changed: true, removed_existing: true });
  expect(await memdesk.json(['sync-skills'])).toMatchObject({ changed: false, removed_existing: false });
  expect(await reasonOf('--force-remove-copied-skill')).toBe('installed_by_memdesk');
  expect(home.read(SKILL)).toContain('pending_review');
});

test("the skill's commands run as written, with no PATH", async ({ memdesk, python, sandbox, home }) => {
  test.skip(process.platform === 'win32', 'It needs a POSIX shell.');
  const db = await python.writeStore(
    {
      peers: [
        { id: 'owner', display_name: 'Owner', kind: 'human' },
        { id: 'ai', display_name: 'Agent', kind: 'ai' },
      ],
    },
    join(sandbox.folder, "the owner's $store.sqlite"),
  );
  await memdesk.output(['sync-skills', '--db', db]);
  const skill = home.read(SKILL);
  const command = /```sh\n(.*)\n/.exec(skill)?.[1];
  const uses = [...skill.matchAll(/`MEMDESK ([^`]+)`/g)].map(([, words = '']) => words.replace('PEER', 'owner'));
  const shell = program(sandbox, '/bin/sh', '-c');
  expect(uses.length).toBeGreaterThan(10);
  for (const words of uses) {
    const line = `${command} ${words.includes('FILE') ? `${words} --help` : words}`;
    expect(await shell.run([line], { env: { PATH: '' } }), line).toMatchObject({ code: 0 });
  }
});

test('a store inside the home is remembered from there, so that a container finds it too', async ({
  memdesk,
  home,
}) => {
  const db_path = home.path('stores/own.sqlite');
  await memdesk.output(['--db', db_path, 'install-shim']);
  expect(JSON.parse(home.read('memdesk.json'))).toEqual({ db: join('stores', 'own.sqlite') });
  expect(await memdesk.json(['install-shim', '--where'])).toMatchObject({ db_path });
});
