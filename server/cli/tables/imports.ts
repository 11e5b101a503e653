import { type Importer, spelt } from '../../importers/importer.ts';
import { IMPORTERS } from '../../importers/table.ts';
import type { CommandSpec } from '../command.ts';
import type { ImportInvocation } from '../commands/imports/run.ts';
import { APPLY, DRY_RUN, ENCODING } from './flags.ts';

function commandFor(importer: Importer): CommandSpec {
  const { name, summary, example, argument, options, readsNoText } = importer;
  return {
    name: `import ${name}`,
    ...(argument && { args: `<${argument}>` }),
    summary,
    example: `import ${name} ${example}`,
    flags: [
      ...Object.entries(options).map(([key, option]) => ({
        ...option,
        usage: `--${spelt(key, '-')} <${option.value}>`,
      })),
      ...(readsNoText ? [] : [ENCODING]),
      DRY_RUN,
      APPLY,
      { usage: '--no-backup', help: 'do not back the store up first' },
    ],
    load: async () => async (invocation: ImportInvocation) =>
      (await import('../commands/imports/run.ts')).importWith(importer, invocation),
  };
}

export const IMPORT_COMMANDS: CommandSpec[] = [
  ...IMPORTERS.map(commandFor),
  {
    name: 'import bundle',
    args: '<file>',
    summary: "Queue another store's shared facts for review",
    example: 'import bundle platform.jsonl',
    flags: [
      DRY_RUN,
      { usage: '--propose', help: 'queue it for review, which is the default', conflicts: ['dryRun'] },
      { usage: '--apply', help: 'the same: a bundle always waits for review', conflicts: ['dryRun'] },
      ENCODING,
    ],
    load: async () => (await import('../commands/imports/bundle.ts')).importBundle,
  },
  {
    name: 'import repo',
    args: '<dir>',
    summary: "Make a git repository's agent instructions, decisions and commit messages searchable",
    example: 'import repo .',
    flags: [
      DRY_RUN,
      { ...APPLY, help: 'make the changes, which is the default here' },
      { usage: '--remove', help: 'take the repository, by folder or name, out of the store' },
      ENCODING,
    ],
    load: async () => (await import('../commands/imports/repo.ts')).importRepo,
  },
];
