import type { CommandSpec } from '../command.ts';

export const HERMES_IMPORT_COMMANDS: CommandSpec[] = [];
