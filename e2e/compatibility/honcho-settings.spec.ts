import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from '@playwright/test';
import { settingsFor } from '../../server/importers/honcho/hermes-config.ts';
import { ROOT } from '../setup/commands.js';
import { venvProgram } from '../setup/python.js';
import { test } from '../support/fixtures.ts';
import { emptied } from '../support/other-makers.ts';
import { program } from '../support/sandbox.ts';

// No address here is ever contacted.
const [A, B, C, D] = ['https://a.invalid', 'https://b.invalid', 'https://c.invalid', 'https://d.invalid'];
const BY_ENVIRONMENT = { production: 'https://api.honcho.dev', local: 'http://localhost:8000' };

interface Home {
  /** Paths are from the user's folder. */
  files: Record<string, string | Uint8Array | object>;
  at?: string;
  shell?: NodeJS.ProcessEnv;
}

interface ClientArguments {
  base_url?: string;
  environment: keyof typeof BY_ENVIRONMENT;
  api_key: string | null;
  workspace_id: string;
  ai_peer: string;
}

const [JSON_FILE, ENV, YAML] = ['.hermes/honcho.json', '.hermes/.env', '.hermes/config.yaml'];
const WORK = '.hermes/profiles/work';
const ELSEWHERE = { [ENV]: `HONCHO_BASE_URL=${C}\nHONCHO_API_KEY=saved\n`, [YAML]: `honcho:\n  base_url: ${D}\n` };
const hosts = (...names: string[]): object =>
  Object.fromEntries(names.map((name) => [name, { apiKey: `key-${name}`, workspace: `of-${name}`, aiPeer: name }]));
const HOSTS = { defaultHost: 'shared', hosts: hosts('hermes', 'shared', 'chosen', 'hermes_work', 'hermes.work') };

const HOMES: Record<string, Home> = {
  'a key alone': { files: { [JSON_FILE]: { apiKey: 'root' } } },
  'baseUrl first': { files: { ...ELSEWHERE, [JSON_FILE]: { baseUrl: A, base_url: B, apiKey: 'root' } } },
  'then base_url': { files: { ...ELSEWHERE, [JSON_FILE]: { baseUrl: '', base_url: B } } },
  'then the variable': { files: { ...ELSEWHERE, [JSON_FILE]: { apiKey: 'root', workspace: 'w', aiPeer: 'sage' } } },
  'then config.yaml': { files: { ...ELSEWHERE, [ENV]: 'HONCHO_API_KEY=saved\nHONCHO_BASE_URL=\n' } },
  '.env over the shell': { files: ELSEWHERE, shell: { HONCHO_BASE_URL: A, HONCHO_API_KEY: 'exported' } },
  "the shell's address": { files: { [JSON_FILE]: { apiKey: 'root' } }, shell: { HONCHO_BASE_URL: A } },
  'a hand-written .env': {
    files: {
      [ENV]: Buffer.from(
        `# caf\xe9\r\nNAME=a\r\n  \r\nexport HONCHO_BASE_URL="https://\${NAME}.\${TOP:-invalid}" # mine\r\n  # note\r\nHONCHO_API_KEY = 'a=b'\r\n`,
        'latin1',
      ),
    },
  },
  'a variable in config.yaml': {
    files: { [ENV]: `MINE=${A}\nHONCHO_API_KEY=saved\n`, [YAML]: `honcho:\n  base_url: \${MINE}\n` },
  },
  'a profile with only .env': { at: WORK, files: { ...ELSEWHERE, [`${WORK}/.env`]: 'HONCHO_API_KEY=work\n' } },
  defaultHost: { files: { [JSON_FILE]: HOSTS } },
  HERMES_HONCHO_HOST: { files: { [JSON_FILE]: HOSTS, [ENV]: 'HERMES_HONCHO_HOST=chosen\n' } },
  "a profile's block": { at: WORK, files: { [JSON_FILE]: HOSTS } },
  'a block with a dot': { at: WORK, files: { [JSON_FILE]: { hosts: { hermes_work: {}, ...hosts('hermes.work') } } } },
  "a profile's own file": { at: WORK, files: { [JSON_FILE]: HOSTS, [`${WORK}/honcho.json`]: { apiKey: 'own' } } },
  'another root': { at: 'data/profiles/work', files: { [JSON_FILE]: { apiKey: 'root' }, 'data/honcho.json': HOSTS } },
  "Honcho's own file": { at: 'data', files: { [JSON_FILE]: HOSTS, '.honcho/config.json': { apiKey: 'global' } } },
  "the root's key beside localhost": { files: { [JSON_FILE]: { baseUrl: 'http://localhost:8000', apiKey: 'root' } } },
  'a saved key beside a VPN': { files: { [ENV]: 'HONCHO_BASE_URL=http://100.64.0.9\nHONCHO_API_KEY=saved\n' } },
  "a local server's key": { files: { [JSON_FILE]: { baseUrl: 'http://[::1]:8000', apiKey: 'root', ...HOSTS } } },
  'the local environment': { files: { [JSON_FILE]: { environment: 'local', apiKey: 'root' } } },
  'the same in .env': { files: { [ENV]: 'HONCHO_ENVIRONMENT=local\nHONCHO_API_KEY=saved\n' } },
};

function withEnvironment<Result>(env: NodeJS.ProcessEnv, read: () => Result): Result {
  const become = (next: NodeJS.ProcessEnv): void => {
    for (const name of Object.keys(process.env)) delete process.env[name];
    Object.assign(process.env, next);
  };
  const before = { ...process.env };
  become(env);
  try {
    return read();
  } finally {
    become(before);
  }
}

test("Honcho's server, key, workspace and agent are those that Hermes itself would use", async ({
  sandbox,
  python: _installed,
}) => {
  test.slow();
  for (const [index, [name, { files, at = '.hermes', shell }]] of Object.entries(HOMES).entries()) {
    const HOME = join(sandbox.folder, String(index));
    mkdirSync(join(HOME, at), { recursive: true });
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(join(HOME, path)), { recursive: true });
      sandbox.write(join(String(index), path), content);
    }
    const alone = emptied(sandbox, { ...shell, HOME, HERMES_HOME: join(HOME, at) });
    // Ours go first, because Hermes may rewrite .env.
    const ours = withEnvironment(alone.env, () =>
      [A, B, C, D, ...Object.values(BY_ENVIRONMENT), 'http://100.64.0.9', 'http://[::1]:8000'].flatMap((server) => {
        const { apiKey, workspace, agentName } = settingsFor(new URL(server), () => {}) ?? {};
        return workspace ? [{ server, apiKey, workspace, agentName }] : [];
      }),
    );
    const printed = await program(alone, venvProgram('python')).output([join(ROOT, 'e2e/python/resolve_honcho.py')]);
    const { base_url, environment, api_key, workspace_id, ai_peer } = JSON.parse(printed) as ClientArguments;
    const apiKey = api_key ?? undefined;
    const server = base_url ?? BY_ENVIRONMENT[environment];
    expect.soft(ours, name).toEqual([{ server, apiKey, workspace: workspace_id, agentName: ai_peer }]);
  }
});
