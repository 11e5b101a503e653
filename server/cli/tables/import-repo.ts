import type { CommandSpec } from '../command.ts';
import { APPLY, DRY_RUN } from './flags.ts';

export const IMPORT_REPO_COMMAND: CommandSpec = {
  name: 'import repo',
  args: '<dir>',
  summary: "Make a git repository's agent instructions, decisions and commit messages searchable",
  example: 'import repo .',
  flags: [
    DRY_RUN,
    { ...APPLY, help: 'make the changes, which is the default here' },
    { usage: '--remove', help: 'take the repository, by folder or name, out of the store' },
  ],
  load: async () => (await import('../commands/imports/repo.ts')).importRepo,
};
