import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { scratchFolder } from '../../testing/desk.ts';
import { findHonchoConfig, settingsFor } from './hermes-config.ts';

const [HOSTED, OWN, OTHER] = ['https://api.honcho.dev', 'https://own.invalid', 'https://other.invalid'];

afterEach(() => vi.unstubAllEnvs());

function homeWith(files: Record<string, string | object>): string {
  const home = scratchFolder();
  for (const name of Object.keys(process.env)) if (name.includes('HONCHO')) vi.stubEnv(name, '');
  vi.stubEnv('HOME', home).stubEnv('HERMES_HOME', home);
  for (const [name, content] of Object.entries(files))
    writeFileSync(join(home, name), typeof content === 'string' ? content : JSON.stringify(content));
  return home;
}

const serversGivenTheKey = (): string[] =>
  [HOSTED, OWN, OTHER].filter((server) => settingsFor(new URL(server), () => {})?.apiKey);

test.each([
  ['.env', `HONCHO_BASE_URL=${OWN}\nHONCHO_API_KEY=secret`, true],
  ['config.yaml', `honcho:\n  base_url: ${OWN}`, false],
])('with no JSON file, the server is found in %s', (name, content, has_key) => {
  const path = join(homeWith({ [name]: content }), name);
  expect(findHonchoConfig()).toEqual({ path, base_url: OWN, workspace: 'hermes', has_key });
});

test('a home whose files do not mention Honcho has no settings for it', () => {
  homeWith({ '.env': 'OTHER_KEY=secret\n# HONCHO_API_KEY=\nHONCHO_BASE_URL=', 'config.yaml': 'honcho: {}' });
  expect(findHonchoConfig()).toBeNull();
});

test('a folder called .env is passed over', () => {
  mkdirSync(join(homeWith({ 'honcho.json': { apiKey: 'secret' } }), '.env'));
  expect(serversGivenTheKey()).toEqual([HOSTED]);
});

test.each([
  { 'honcho.json': { apiKey: 'secret', hosts: { hermes: { baseUrl: OWN } } } },
  { 'honcho.json': { apiKey: 'secret', hosts: { hermes: { base_url: OWN } } } },
  { 'honcho.json': { apiKey: 'secret', endpoint: { baseUrl: OWN } } },
  { 'honcho.json': { apiKey: 'secret', baseUrl: `${OWN}/v3`, endpoint: { baseUrl: OWN } } },
  { 'honcho.json': { apiKey: 'secret' }, '.env': `HONCHO_URL=${OWN}` },
] as Record<string, string | object>[])('an address that only a later Hermes reads gets the key: %j', (files) => {
  homeWith(files);
  expect(serversGivenTheKey()).toEqual([OWN]);
});

test("the root's address comes before the block's, and it alone gets the key", () => {
  homeWith({ 'honcho.json': { baseUrl: OWN, hosts: { hermes: { baseUrl: OTHER, apiKey: 'secret' } } } });
  expect(findHonchoConfig()).toMatchObject({ base_url: OWN, has_key: true });
  expect(serversGivenTheKey()).toEqual([OWN]);
});

test.each([
  ['honcho.json', { 'honcho.json': `{"baseUrl": "${OWN}", "apiKey": secret}`, '.env': 'HONCHO_API_KEY=secret' }],
  ['.env', { 'honcho.json': { apiKey: 'secret' }, '.env': `\0HONCHO_BASE_URL=${OWN}` }],
])('a damaged %s is named, and since it may hold the address, no server gets the key', (name, files) => {
  const home = homeWith(files);
  const warnings: string[] = [];
  expect(findHonchoConfig((warning) => warnings.push(warning))).toBeNull();
  expect(warnings).toEqual([expect.stringContaining(join(home, name))]);
  expect(warnings.join()).not.toContain('secret');
  expect(serversGivenTheKey()).toEqual([]);
});
