import type { CommandSpec, Flag } from '../command.ts';

export const HERMES_HOME: Flag = {
  usage: '--hermes-home <folder>',
  help: "the Hermes profile's home (default: HERMES_HOME, else ~/.hermes)",
};

export const HERMES_COMMANDS: CommandSpec[] = [
  {
    name: 'install-shim',
    summary: 'Install the memory plugin in Hermes',
    example: 'install-shim --hermes-home ~/.hermes/profiles/work',
    flags: [
      HERMES_HOME,
      { usage: '--package-root <folder>', help: 'accepted for older scripts, and not used' },
      { usage: '--keep-copied-skill', help: "keep hermes-local-memory's copy of the maintenance skill" },
      { usage: '--force-remove-copied-skill', help: 'delete that copy even if nothing shows who installed it' },
      { usage: '--uninstall', help: 'remove the plugin, and keep the store', own: true },
      { usage: '--where', help: 'show where the plugin and the store are', conflicts: ['uninstall'], own: true },
    ],
    load: async () => (await import('../commands/hermes.ts')).installShim,
  },
  {
    name: 'sync-skills',
    summary: 'Install the maintenance skill that scheduled Hermes jobs load',
    example: 'sync-skills',
    flags: [HERMES_HOME],
    load: async () => (await import('../commands/hermes.ts')).syncSkills,
  },
];
