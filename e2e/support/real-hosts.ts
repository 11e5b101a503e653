// The real Claude Code, Codex and Gemini CLI, each with its telemetry and updates off and its model on loopback.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { CodingHost } from '../../shared/coding-hosts.ts';
import { emptied, npmCommands } from './other-makers.ts';
import { program, type Sandbox } from './sandbox.ts';

/** How a prompt is sent: in a new session, in the last one, or in the last one once that has been compacted. */
export type Occasion = 'new' | 'resumed' | 'compacted';

interface Recipe {
  command(): string[];
  env(url: string): NodeJS.ProcessEnv;
  /** In the home, as the person had them before they connected it. */
  files(url: string): Record<string, string>;
  /** The arguments of each run that it takes. */
  runs(prompt: string, occasion: Occasion): string[][];
}

const CODEX_FLAGS = ['--skip-git-repo-check', '--dangerously-bypass-hook-trust'];

const RECIPES: Record<CodingHost, Recipe> = {
  'claude-code': {
    // npm runs no install script, so the package's own launcher finds its binary.
    command: () => [
      process.execPath,
      join(npmCommands('@anthropic-ai/claude-code@2.1.358'), '../@anthropic-ai/claude-code/cli-wrapper.cjs'),
    ],
    env: (url) => ({
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: 'none',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: '1',
    }),
    files: () => ({ '.claude/settings.json': JSON.stringify({ permissions: { allow: ['mcp__memdesk'] } }) }),
    runs: (prompt, occasion) => [
      ...(occasion === 'compacted' ? [['--continue', '-p', '/compact']] : []),
      [...(occasion === 'new' ? [] : ['--continue']), '-p', prompt],
    ],
  },
  codex: {
    command: () => [join(npmCommands('@openai/codex@0.177.4'), 'codex')],
    env: () => ({}),
    files: (url) => ({
      '.codex/config.toml': [
        'model = "stand-in"',
        'model_provider = "loopback"',
        'check_for_update_on_startup = false',
        // Otherwise, on a busy machine, its first request goes without the tools.
        'mcp_optional_startup_grace_ms = 30000',
        `model_providers.loopback = { name = "loopback", base_url = "${url}/v1", wire_api = "responses" }`,
        'otel.metrics_exporter = "none"',
        'analytics.enabled = false',
        'features = { apps = false, plugins = false }',
      ].join('\n'),
    }),
    runs: (prompt, occasion) => [
      [
        ...(occasion === 'compacted' ? ['-c', 'model_auto_compact_token_limit=4000'] : []),
        'exec',
        ...(occasion === 'new' ? [] : ['resume', '--last']),
        ...CODEX_FLAGS,
        prompt,
      ],
    ],
  },
  gemini: {
    command: () => [join(npmCommands('@google/gemini-cli@0.72.0'), 'gemini')],
    env: (url) => ({ GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: 'none', GEMINI_CLI_TRUST_WORKSPACE: 'true' }),
    files: () => ({
      '.gemini/settings.json': JSON.stringify({
        security: { auth: { selectedType: 'gemini-api-key' } },
        privacy: { usageStatisticsEnabled: false },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      }),
    }),
    runs: (prompt, occasion) => [
      [
        '-m',
        'gemini-2.5-flash',
        '--approval-mode',
        'yolo',
        ...(occasion === 'new' ? [] : ['--resume', 'latest']),
        '-p',
        prompt,
      ],
    ],
  },
};

export type SendPrompt = (prompt: string, occasion?: Occasion) => Promise<void>;

/** Sets the host up in the sandbox's home, to work in `folder`. */
export function realHost(host: CodingHost, sandbox: Sandbox, folder: string, modelUrl: string): SendPrompt {
  const recipe = RECIPES[host];
  for (const [name, content] of Object.entries(recipe.files(modelUrl))) {
    const path = join(sandbox.env.HOME ?? '', name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
  }
  const proxies = { HTTP_PROXY: modelUrl, HTTPS_PROXY: modelUrl, NO_PROXY: '127.0.0.1' };
  const [command = '', ...args] = recipe.command();
  const cli = program({ ...emptied(sandbox, { ...proxies, ...recipe.env(modelUrl) }), folder }, command, ...args);
  return async (prompt, occasion = 'new') => {
    for (const run of recipe.runs(prompt, occasion)) await cli.output(run);
  };
}
