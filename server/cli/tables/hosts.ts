import type { CommandSpec } from '../command.ts';
import { APPLY, DRY_RUN } from './flags.ts';
import { WHOSE } from './mcp.ts';

export const HOST_COMMANDS: CommandSpec[] = [
  {
    name: 'connect',
    args: '<host>',
    summary: "Add Memdesk's hooks and MCP server to the settings of claude-code, codex or gemini",
    example: 'connect claude-code --apply',
    flags: [DRY_RUN, APPLY, { usage: '--remove', help: 'take them out again, and keep the store' }],
    load: async () => (await import('../commands/hosts/connect.ts')).connect,
  },
  {
    name: 'hook',
    summary: 'Answer one event of Claude Code, Codex or Gemini CLI, on stdin. The host runs this itself.',
    example: 'hook --agent claude-code < event.json',
    flags: WHOSE,
    // `main.ts` runs it before any table is loaded.
    load: async () => (await import('../commands/hosts/hook.ts')).hook,
  },
];
