import type { CommandSpec } from '../command.ts';

export const HONCHO_IMPORT_COMMANDS: CommandSpec[] = [];
