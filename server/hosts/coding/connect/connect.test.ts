import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { parse as parseJsonc } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { CODING_HOST_IDS, type CodingHost } from '../../../../shared/coding-hosts.ts';
import type { Launch } from '../../../../shared/schemas/connections.ts';
import type { Store } from '../../../store/store.ts';
import { scratchHome } from '../../../testing/coding/hosts.ts';
import { GITHUB_TOKEN } from '../../../testing/credentials.ts';
import { Desk } from '../../../testing/desk.ts';
import { applyPlan, describePlan } from '../../connection.ts';
import type { Plan } from '../../plan.ts';
import { planConnection } from './plan.ts';

const LAUNCH: Launch = {
  node: '/opt/node 20/node',
  script: "/home/o'hara/dist/server/memdesk.js",
  db: '/data/$1 store.sqlite',
  isWindows: false,
};
const HOOK = `'/opt/node 20/node' '/home/o'\\''hara/dist/server/memdesk.js' hook --agent AGENT --db '/data/$1 store.sqlite' || true`;
const serverOf = (agent: string): object => ({
  command: LAUNCH.node,
  args: [LAUNCH.script, 'mcp', '--agent', agent, '--db', LAUNCH.db],
});

let home: string;
beforeEach(() => {
  home = scratchHome();
});

const read = (name: string): string => readFileSync(join(home, name), 'utf8');
function write(files: Record<string, string>): void {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    writeFileSync(join(home, name), content);
  }
}

function run(host: CodingHost, isRemoval: boolean, launch = LAUNCH, store: Store | null = null): Plan {
  const plan = planConnection(host, store, launch, isRemoval);
  applyPlan(plan);
  return plan;
}
const connect = (host: CodingHost, launch?: Launch, store?: Store): Plan => run(host, false, launch, store);
const remove = (host: CodingHost): Plan => run(host, true);

const OTHER_HOOKS =
  '"hooks": {\n    "SessionStart": [{ "matcher": "startup", "hooks": [{ "type": "command", "command": "echo memdesk" }] }]\n  }';
const OTHER_SERVER = `"mcpServers": { "files": { "command": "fs", "env": { "GITHUB_TOKEN": "${GITHUB_TOKEN}" } } }`;
const LIVED_IN: Record<CodingHost, Record<string, string>> = {
  'claude-code': {
    '.claude/settings.json': `{\n  "permissions": { "allow": ["Bash(ls)"] },\n  ${OTHER_HOOKS}\n}\n`,
    '.claude.json': `{\n  "firstStartTime": 12345678901234567890,\n  ${OTHER_SERVER}\n}`,
  },
  codex: {
    '.codex/hooks.json': `{\n  ${OTHER_HOOKS}\n}\n`,
    '.codex/config.toml': '# Mine\nmodel = "m"\n\n[mcp_servers.files]\ncommand = "fs" # local\n',
  },
  gemini: { '.gemini/settings.json': `{\n  // Mine\n  ${OTHER_HOOKS}, /* both */\n  ${OTHER_SERVER} // last\n}\n` },
};

describe.each(CODING_HOST_IDS)('%s', (host) => {
  const [hooksFile = '', serverFile = hooksFile] = Object.keys(LIVED_IN[host]);
  const server = (): unknown =>
    host === 'codex'
      ? (parseToml(read(serverFile)).mcp_servers as Record<string, unknown>).memdesk
      : (parseJsonc(read(serverFile)) as { mcpServers: { memdesk: unknown } }).mcpServers.memdesk;

  test('an empty home gets the hooks, in the host’s unit of time, and the server', () => {
    connect(host);
    const handler = { type: 'command', command: HOOK.replace('AGENT', host), timeout: host === 'gemini' ? 15_000 : 15 };
    const events =
      host === 'gemini' ? ['SessionStart', 'BeforeAgent', 'AfterAgent'] : ['SessionStart', 'UserPromptSubmit', 'Stop'];
    expect(JSON.parse(read(hooksFile))).toMatchObject({
      hooks: Object.fromEntries(events.map((event) => [event, [{ hooks: [handler] }]])),
    });
    expect(server()).toEqual(serverOf(host));
  });

  test.each([
    ['as typed', (text: string) => text],
    ['with CRLF', (text: string) => text.replaceAll('\n', '\r\n')],
    ['with tabs', (text: string) => text.replace(/^ +/gm, (spaces) => '\t'.repeat(spaces.length / 2))],
  ])('files %s are backed up, changed once, and the same again after removal', (_, saved) => {
    const files = Object.fromEntries(Object.entries(LIVED_IN[host]).map(([name, text]) => [name, saved(text)]));
    write(files);
    const plan = planConnection(host, null, LAUNCH, false);
    expect(JSON.stringify(describePlan(plan, 'connect'))).not.toContain('ghp_');
    expect([...applyPlan(plan).values()].map((path) => readFileSync(path, 'utf8'))).toEqual(Object.values(files));
    expect(server()).toEqual(serverOf(host));
    expect(/(?<!\r)\n/.test(read(hooksFile))).toBe(!saved('\n').includes('\r'));
    expect(connect(host)).toMatchObject({ wasConnected: true, edits: [] });
    remove(host);
    expect(Object.keys(files).map(read)).toEqual(Object.values(files));
    expect(remove(host)).toMatchObject({ wasConnected: false, edits: [] });
  });

  test('a moved installation replaces the old one, and a change of store is warned of', () => {
    connect(host, { ...LAUNCH, node: '/old/node', script: '/old/memdesk.js', db: '/old/store' });
    expect(connect(host).warnings).toEqual([expect.stringContaining('/old/store')]);
    expect(read(hooksFile) + read(serverFile)).not.toContain('/old/');
    expect(read(hooksFile).split(' hook --agent').length - 1).toBe(host === 'gemini' ? 4 : 3);
  });

  test.each([...new Set([hooksFile, serverFile])])('if %s does not parse, no file is touched', (name) => {
    write({ ...LIVED_IN[host], [name]: '{\n  "cut": "off' });
    for (const isRemoval of [false, true])
      expect(() => run(host, isRemoval)).toThrow(
        new RegExp(`${name} is not valid .* at line \\d, so nothing was changed`),
      );
    for (const [other, text] of Object.entries(LIVED_IN[host])) if (other !== name) expect(read(other)).toBe(text);
    expect(readdirSync(home, { recursive: true }).filter((file) => file.includes('.bak'))).toEqual([]);
  });
});

test.each([
  ['// mine\n{}', 'not valid JSON at line 1'],
  ['{"a": 1,}', 'not valid JSON'],
  ['[]', 'does not hold a JSON object'],
  ['{"hooks": []}', '"hooks" that is not an object'],
  ['{"hooks": {"Stop": {}}}', '"hooks.Stop" that is not a list'],
  ['{"hooks": {}, "hooks": {"Stop": []}}', '"hooks" twice'],
])('Claude Code’s settings %j are refused', (text, cause) => {
  write({ '.claude/settings.json': text });
  expect(() => connect('claude-code')).toThrow(cause);
  expect(existsSync(join(home, '.claude.json'))).toBe(false);
});

test('any JSON, however it is laid out, is the same after connecting and removing', () => {
  const settings = fc.dictionary(fc.stringMatching(/^[a-g]{1,4}$/), fc.jsonValue({ maxDepth: 2 }), { minKeys: 1 });
  fc.assert(
    fc.property(settings, fc.constantFrom(0, 2, 4, '\t'), (value, indent) => {
      const text = JSON.stringify(value, null, indent);
      write({ '.gemini/settings.json': text });
      const [edit] = planConnection('gemini', null, LAUNCH, false).edits;
      expect(JSON.parse(edit?.after ?? '')).toMatchObject({
        ...JSON.parse(text),
        mcpServers: { memdesk: serverOf('gemini') },
      });
      write({ '.gemini/settings.json': edit?.after ?? '' });
      expect(planConnection('gemini', null, LAUNCH, true).edits[0]?.after).toBe(text);
    }),
    { numRuns: 50 },
  );
});

test('an entry that was written by hand keeps its agent, its flags and its other keys, and a shared group its other hook', () => {
  const hooks = [
    { type: 'command', command: 'memdesk hook --agent claude' },
    { type: 'command', command: 'memdesk hook --agent claude || true; say done' },
  ];
  write({
    '.claude/settings.json': JSON.stringify({ hooks: { Stop: [{ hooks }] } }),
    '.claude.json': JSON.stringify({
      mcpServers: {
        memdesk: { command: 'memdesk', args: ['mcp', '--agent', 'claude', '--tools=all'], env: { A: '1' } },
      },
    }),
  });
  expect(connect('claude-code').agent).toBe('claude');
  expect(JSON.parse(read('.claude.json'))).toEqual({
    mcpServers: {
      memdesk: {
        command: LAUNCH.node,
        args: [LAUNCH.script, 'mcp', '--agent', 'claude', '--tools', 'all', '--db', LAUNCH.db],
        env: { A: '1' },
      },
    },
  });
  expect(JSON.parse(read('.claude/settings.json'))).toMatchObject({
    hooks: { Stop: [{ hooks: [{ command: HOOK.replace('AGENT', 'claude') }, hooks[1]] }] },
  });
  remove('claude-code');
  expect(JSON.parse(read('.claude/settings.json'))).toEqual({ hooks: { Stop: [{ hooks: [hooks[1]] }] } });
});

test('a store in which Claude Code is called claude goes on with that memory', () => {
  const desk = new Desk().peer('claude', 'claude', 'ai');
  expect(connect('claude-code', LAUNCH, desk.store).agent).toBe('claude');
});

test("Codex's table is updated where it stands, with its subtables, and the next table keeps its comment", () => {
  const rest = '# Trusted\n[projects."/a"]\ntrust_level = "trusted"\n';
  write({
    '.codex/config.toml': `[mcp_servers.memdesk]\ncommand = "node"\nargs = [\n  "m.js", # old\n  "mcp"\n]\n\ntool_timeout_sec = 9\n\n[mcp_servers.memdesk.env]\nA = "1"\n\n${rest}`,
  });
  connect('codex');
  expect(parseToml(read('.codex/config.toml')).mcp_servers).toEqual({
    memdesk: { ...serverOf('codex'), tool_timeout_sec: 9, env: { A: '1' } },
  });
  remove('codex');
  expect(read('.codex/config.toml').trimStart()).toBe(rest);
});

test('servers in an inline table are left for the person to rewrite', () => {
  write({ '.codex/config.toml': 'mcp_servers = { files = { command = "fs" } }\n' });
  expect(() => connect('codex')).toThrow('another form than a table');
});

test('a linked file stays a link with its mode, and a byte order mark is no fault', () => {
  write({ 'dotfiles/gemini.json': '\ufeff{"theme": "dark"}' });
  chmodSync(join(home, 'dotfiles/gemini.json'), 0o640);
  mkdirSync(join(home, '.gemini'));
  symlinkSync('../dotfiles/gemini.json', join(home, '.gemini/settings.json'));
  connect('gemini');
  expect(JSON.parse(read('dotfiles/gemini.json'))).toMatchObject({ theme: 'dark', mcpServers: { memdesk: {} } });
  expect([
    lstatSync(join(home, '.gemini/settings.json')).isSymbolicLink(),
    statSync(join(home, 'dotfiles/gemini.json')).mode & 0o777,
  ]).toEqual([true, 0o640]);
});

test("each host's own variable moves its files, and its switch for all hooks is warned of", () => {
  for (const name of ['CLAUDE_CONFIG_DIR', 'CODEX_HOME', 'GEMINI_CLI_HOME']) vi.stubEnv(name, join(home, 'moved'));
  write({
    'moved/settings.json': '{"disableAllHooks": true}',
    'moved/config.toml': '[features]\nhooks = false',
    'moved/.gemini/settings.json': '{"hooksConfig": {"enabled": false}}',
  });
  for (const host of CODING_HOST_IDS) expect(connect(host).warnings).toEqual([expect.stringContaining('switched off')]);
  expect(readdirSync(home)).toEqual(['moved']);
});
