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
  {
    name: 'backup',
    args: '[file]',
    summary: 'Copy the store to one file, even while agents write',
    example: 'backup ~/memory.bak',
    load: async () => (await import('../commands/backup.ts')).backup,
  },
  {
    name: 'restore',
    args: '<file>',
    summary: 'Go back to a backup, after backing up the present store',
    example: 'restore ~/memory.bak',
    load: async () => (await import('../commands/backup.ts')).restoreBackup,
  },
  {
    name: 'export',
    args: '[file]',
    summary: 'Write the whole store as readable JSON, or shared facts as a bundle',
    example: 'export memory.json',
    flags: [{ usage: '--share <share>', help: 'write a bundle of what is shared with team:ID, project:ID or global' }],
    load: async () => (await import('../commands/export.ts')).exportStore,
  },
];
