import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { defaultStore } from '../../store/connection/location.ts';
import { createStore } from '../../store/connection/open.ts';
import { failureOf, scratchFolder } from '../../testing/desk.ts';
import { applyPlan, launchOf } from '../connection.ts';
import type { Plan } from '../plan.ts';
import { planHermes } from './connect.ts';
import { isInstalled } from './install.ts';
import { withProvider } from './provider-setting.ts';

test.each([
  ['', 'memory:\n  provider: memdesk\n'],
  ['# mine\nmodel:   a  # fast', '# mine\nmodel:   a  # fast\nmemory:\n  provider: memdesk\n'],
  ["memory:\n  provider: ''  # none\nz: 010\n", 'memory:\n  provider: memdesk  # none\nz: 010\n'],
  ['memory:\r\n    # why\r\n    limit: 5\r\n', 'memory:\r\n    # why\r\n    provider: memdesk\r\n    limit: 5\r\n'],
  ['{"memory": {"provider": "honcho"}}', '{"memory": {"provider": memdesk}}'],
  ['memory:\n  provider: "memdesk"\n', 'memory:\n  provider: "memdesk"\n'],
])('only the provider changes in %j', (text, expected) => {
  expect(withProvider('config.yaml', text, 'memdesk')).toBe(expected);
});

test.each(['a: 1\nmemory:\n', 'a: 1\nmemory: {}', '{"a": 1}', 'a: 1\nmemory:\n  provider:\n', '---\na: 1\n...\n'])(
  'every other setting of %j keeps its value',
  (text) => {
    expect(parse(withProvider('config.yaml', text, 'memdesk'))).toEqual({ a: 1, memory: { provider: 'memdesk' } });
  },
);

test.each([
  ['a: [1\nb: 2', 'is not valid YAML at line'],
  ['just words', 'holds no settings'],
  ['memory: &m\n  provider: a\nother: *m\n', 'cannot be edited alone'],
])('%j is refused with the cause', (text, cause) => {
  expect(failureOf(() => withProvider('config.yaml', text, 'memdesk')).message).toContain(cause);
});

function homeWith(config: string): { home: string; plan: (db?: string, isRemoval?: boolean) => Plan } {
  const home = scratchFolder();
  writeFileSync(join(home, 'config.yaml'), config);
  return { home, plan: (db = defaultStore(home), isRemoval = false) => planHermes(home, launchOf(db), isRemoval) };
}

test('a plan only reads, applying it leaves nothing more to do, and removing it switches the provider off', () => {
  const { home, plan } = homeWith('memory:\n  provider: honcho\n');
  expect(plan()).toMatchObject({ wasConnected: false, warnings: [expect.stringContaining('stops using honcho')] });
  expect(isInstalled(home)).toBe(false);

  const [backup = ''] = applyPlan(plan()).values();
  expect(readFileSync(backup, 'utf8')).toContain('honcho');
  expect(plan()).toMatchObject({ wasConnected: true, edits: [], plugin: undefined, warnings: [] });
  expect([isInstalled(home), existsSync(join(home, 'memdesk.json'))]).toEqual([true, false]);

  applyPlan(plan(undefined, true));
  expect([isInstalled(home), readFileSync(join(home, 'config.yaml'), 'utf8')]).toEqual([
    false,
    "memory:\n  provider: ''\n",
  ]);
});

test('another store is named to the plugin, with a warning if the profile has one of its own', () => {
  const { home, plan } = homeWith('');
  const db = join(scratchFolder(), 'mine.sqlite');
  expect(plan(db).warnings).toEqual([]);
  createStore(defaultStore(home)).close();
  expect(plan(db).warnings).toEqual([expect.stringContaining(`away from the store ${defaultStore(home)}`)]);
  applyPlan(plan(db));
  expect(JSON.parse(readFileSync(join(home, 'memdesk.json'), 'utf8'))).toEqual({ db });
});

test("a plugin folder that is not Memdesk's is left alone", () => {
  const { home, plan } = homeWith('');
  mkdirSync(join(home, 'plugins/memdesk'), { recursive: true });
  expect(failureOf(plan).message).toContain('did not write');
});
