import type { CommandSpec } from '../command.ts';

export const MCP_COMMANDS: CommandSpec[] = [];
