import type { CommandSpec } from '../command.ts';
import { IMPORT_MODES } from './flags.ts';

export const HERMES_IMPORT_COMMANDS: CommandSpec[] = [
  {
    name: 'import hermes-markdown',
    summary: "Import Hermes' USER.md and MEMORY.md",
    example: 'import hermes-markdown --user-display-name Ada --dry-run',
    flags: [
      ...IMPORT_MODES,
      { usage: '--source-dir <folder>', help: 'where the two files are; by default memories in the Hermes home' },
      { usage: '--profile-home <folder>', help: "a Hermes profile's home, to import as its own agent" },
      { usage: '--user-peer <id>', help: 'who USER.md is about', default: 'user' },
      { usage: '--assistant-peer <id>', help: "the agent; by default assistant, or the profile's name" },
      { usage: '--user-display-name <name>', help: "a new user's name" },
      { usage: '--assistant-display-name <name>', help: "a new agent's name" },
      { usage: '--session-id <id>', help: 'the session that records the import; by default hermes-markdown-import' },
    ],
    load: async () => (await import('../commands/imports/hermes.ts')).importMarkdown,
  },
  {
    name: 'import hermes-sessions',
    summary: "Import past conversations from Hermes' state.db",
    example: 'import hermes-sessions --hermes-home ~/.hermes --dry-run',
    flags: [
      ...IMPORT_MODES,
      { usage: '--hermes-home <folder>', help: 'the home or profile to read; by default HERMES_HOME or ~/.hermes' },
      { usage: '--source-db <file>', help: 'a state.db kept somewhere else' },
      {
        usage: '--user-peer <id>',
        help: 'who talked at the terminal; accounts on other platforms keep their own peers',
      },
      { usage: '--assistant-peer <id>', help: "the agent; by default the profile's" },
    ],
    load: async () => (await import('../commands/imports/hermes.ts')).importSessions,
  },
];
