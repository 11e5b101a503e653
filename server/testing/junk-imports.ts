import { onTestFinished, vi } from 'vitest';
import { scratchFolder } from './desk.ts';
import type { MockWorkspace } from './honcho-server.ts';

/** Each tells an importer where another program's files are. */
const PLACE_VARIABLES = [
  'AGENT_MEMORY_HOME',
  'CLAUDE_CONFIG_DIR',
  'CODEX_HOME',
  'GEMINI_CLI_HOME',
  'MEMORY_FILE_PATH',
  'OPENCLAW_PROFILE',
  'OPENCLAW_STATE_DIR',
  'OPENCLAW_WORKSPACE_DIR',
  'npm_config_cache',
];

/** A folder that stands for the user's home and for Hermes', so that nothing of the real user's is read. */
export function scratchHome(): string {
  const home = scratchFolder();
  for (const name of ['HOME', 'USERPROFILE', 'HERMES_HOME']) vi.stubEnv(name, home);
  for (const name of ['HONCHO_API_KEY', ...PLACE_VARIABLES]) vi.stubEnv(name, '');
  onTestFinished(() => void vi.unstubAllEnvs());
  return home;
}

export const WORKSPACE: MockWorkspace = {
  peers: [{ id: 'ada' }, { id: 'hermes' }],
  sessions: [
    {
      id: 'talk',
      members: ['ada', 'hermes'],
      messages: [{ id: 'm1', peer_id: 'ada', content: 'I like tea' }],
      summary: { content: 'Tea', message_id: 'm1' },
    },
  ],
  conclusions: [{ id: 'c1', content: 'Likes tea', observer_id: 'hermes', observed_id: 'ada', session_id: 'talk' }],
  cards: [{ observer: 'hermes', target: 'ada', lines: ['Potter'] }],
};

export const IDENTITY_MAP = {
  peers: { 'honcho:ada': 'ada' },
  patterns: { 'honcho:her*': 'sage' },
  display_names: { ada: 'Ada' },
  kinds: { sage: 'ai' },
};
