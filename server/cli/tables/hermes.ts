import type { CommandSpec } from '../command.ts';

export const HERMES_COMMANDS: CommandSpec[] = [];
