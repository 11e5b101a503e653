import type { CommandSpec } from '../command.ts';
import { DRY_RUN } from './flags.ts';

export const BUNDLE_IMPORT_COMMAND: CommandSpec = {
  name: 'import bundle',
  args: '<file>',
  summary: "Queue another store's shared facts for review",
  example: 'import bundle platform.jsonl',
  flags: [
    DRY_RUN,
    { usage: '--propose', help: 'queue it for review, which is the default', conflicts: ['dryRun'] },
    { usage: '--apply', help: 'the same: a bundle always waits for review', conflicts: ['dryRun'] },
  ],
  load: async () => (await import('../commands/imports/bundle.ts')).importBundle,
};
