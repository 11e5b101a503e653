import type { CommandSpec } from '../command.ts';
import { HERMES_HOME } from './hermes.ts';

export const SAFEKEEPING_COMMANDS: CommandSpec[] = [
  {
    name: 'doctor',
    summary: 'Check the store and the Hermes plugin, and say how to fix each fault',
    example: 'doctor --fix',
    flags: [{ usage: '--fix', help: 'make the repairs that are safe' }, HERMES_HOME],
    load: async () => (await import('../commands/doctor.ts')).doctor,
  },
];
