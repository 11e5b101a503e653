import type { CommandSpec } from '../command.ts';
import { CHAT_COMMAND } from './chat.ts';
import { HERMES_COMMANDS } from './hermes.ts';
import { HOST_COMMANDS } from './hosts.ts';
import { MCP_COMMANDS } from './mcp.ts';

export const AGENT_COMMANDS: CommandSpec[] = [
  ...HOST_COMMANDS,
  ...HERMES_COMMANDS,
  ...MCP_COMMANDS,
  CHAT_COMMAND,
  {
    name: 'bridge',
    summary: 'Serve the Hermes plugin on stdin and stdout. The plugin starts this itself.',
    example: 'bridge --prepare',
    flags: [{ usage: '--prepare', help: 'only create the store, or back it up and migrate it' }],
    load: async () => (await import('../commands/servers/bridge.ts')).bridge,
  },
];
