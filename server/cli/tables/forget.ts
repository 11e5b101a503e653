import type { CommandSpec } from '../command.ts';
import { APPLY, DRY_RUN } from './flags.ts';

export const FORGET_COMMAND: CommandSpec = {
  name: 'forget',
  summary: 'Erase a person, a session, a message or a fact for good',
  example: 'forget --peer telegram:1001 --dry-run',
  flags: [
    { usage: '--peer <peer>', help: 'a person, by id or alias' },
    { usage: '--session <id>', help: 'a session' },
    { usage: '--message <n>', help: 'a message, by its id' },
    { usage: '--fact <id>', help: 'a fact' },
    DRY_RUN,
    APPLY,
    { usage: '--keep <key...>', help: 'leave these items of the preview' },
    { usage: '--also <key...>', help: 'erase these unticked items too' },
    { usage: '--yes', help: 'do not ask for confirmation' },
    { usage: '--delete-backups', help: "afterwards, delete Memdesk's own backups of the store" },
  ],
  load: async () => (await import('../commands/forget.ts')).forget,
};
