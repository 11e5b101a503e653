import type { CommandSpec, Flag } from '../command.ts';

export const WHOSE: Flag[] = [
  { usage: '--agent <peer>', help: 'the agent whose memory it is, by id or alias; created if new', required: true },
  { usage: '--user <peer>', help: "who talks to it (default: this machine's local user)" },
];

export const MCP_COMMANDS: CommandSpec[] = [
  {
    name: 'mcp',
    summary: 'Serve memory to an MCP client on stdin and stdout. The client starts this itself.',
    example: 'mcp --agent claude-code',
    flags: [
      ...WHOSE,
      {
        usage: '--repo <dir>',
        help: 'the git repository that the agent works in, whose sources and notes it can then search',
      },
      {
        usage: '--tools <set>',
        help: 'the everyday and reflection tools, or every tool',
        choices: ['core', 'all'],
        default: 'core',
      },
    ],
    load: async () => (await import('../commands/servers/mcp.ts')).mcp,
  },
];
