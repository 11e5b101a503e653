import type { CommandSpec, Flag } from '../command.ts';
import { IMPORT_MODES } from './flags.ts';

const WORKSPACE: Flag = { usage: '--workspace <name>', help: 'the Honcho workspace', default: 'hermes' };
const IDENTITY_MAP: Flag = { usage: '--identity-map <file>', help: 'JSON that says which local peer each name is' };

export const HONCHO_IMPORT_COMMANDS: CommandSpec[] = [
  {
    name: 'import honcho-api',
    summary: 'Import a workspace from a Honcho server, which is only read',
    example: 'import honcho-api --base-url http://localhost:8000/v3 --dry-run',
    flags: [
      { usage: '--base-url <url>', help: "the address of Honcho's API", required: true },
      WORKSPACE,
      { usage: '--api-key <key>', help: 'the key; HONCHO_API_KEY keeps it out of your shell history' },
      { usage: '--page-size <n>', help: 'rows in a request, up to 100', default: 100 },
      IDENTITY_MAP,
      ...IMPORT_MODES,
    ],
    load: async () => (await import('../commands/imports/honcho.ts')).importHonchoApi,
  },
  {
    name: 'import honcho',
    summary: "Import a workspace from a SQLite copy of Honcho's tables",
    example: 'import honcho --source-db honcho.sqlite --dry-run',
    flags: [
      { usage: '--source-db <file>', help: 'the SQLite file', required: true },
      WORKSPACE,
      IDENTITY_MAP,
      ...IMPORT_MODES,
    ],
    load: async () => (await import('../commands/imports/honcho.ts')).importHonchoSqlite,
  },
];
