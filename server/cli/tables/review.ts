import { FINDING_KINDS } from '../../../shared/findings/kinds.ts';
import { PATCH_TYPES } from '../../../shared/patch-types.ts';
import type { CommandSpec, Flag } from '../command.ts';
import { ENCODING, paging } from './flags.ts';

const SERVER_FLAGS: Flag[] = [
  { usage: '--port <n>', help: 'port on 127.0.0.1; 0 picks a free one (default: 4747 if it is free)', short: '--p' },
  { usage: '--public-url <url>', help: 'also answer at this address of your own HTTPS proxy (default: dashboard.url)' },
  { usage: '--no-open', help: 'do not open the browser' },
  { usage: '--read-only', help: 'show everything and change nothing' },
];

export const REVIEW_COMMANDS: CommandSpec[] = [
  {
    name: 'serve',
    summary: 'Open the dashboard (the default command)',
    example: 'serve --db ~/.hermes/memory/local_memory.sqlite',
    flags: [...SERVER_FLAGS, { usage: '--demo-if-missing', help: 'serve the demo if there is no store' }],
    load: async () => (await import('../commands/servers/serve.ts')).serve,
  },
  {
    name: 'demo',
    summary: 'Open the dashboard on a throwaway sample store',
    example: 'demo',
    flags: SERVER_FLAGS,
    load: async () => (await import('../commands/servers/serve.ts')).demo,
  },
  {
    name: 'init',
    summary: 'Create an empty store',
    example: 'init --db memory.sqlite',
    load: async () => (await import('../commands/init.ts')).init,
  },
  {
    name: 'propose',
    args: '<files...>',
    summary: 'Queue patches for review: files, folders of files, or - for stdin',
    example: 'propose patch.json',
    flags: [{ usage: '--type <type>', help: 'the type of a patch with no "schema"', choices: PATCH_TYPES }, ENCODING],
    load: async () => (await import('../commands/propose.ts')).propose,
  },
  {
    name: 'review list',
    summary: 'List proposals, riskiest first',
    example: 'review list --status decided',
    flags: [
      {
        usage: '--status <status>',
        help: 'which proposals',
        default: 'pending',
        choices: ['pending', 'applied', 'rejected', 'obsolete', 'decided', 'all'],
      },
      ...paging(100),
    ],
    load: async () => (await import('../commands/review.ts')).list,
  },
  {
    name: 'review show',
    args: '<id>',
    summary: 'Show a proposal as a diff, with its evidence and flags',
    example: 'review show p7',
    load: async () => (await import('../commands/review.ts')).show,
  },
  {
    name: 'findings',
    summary: 'List what is wrong in stored memory, most harmful first',
    example: 'findings --kind duplicate --propose',
    flags: [
      { usage: '--kind <kind>', help: 'only findings of this kind', choices: FINDING_KINDS },
      { usage: '--peer <peer>', help: 'only findings about this peer' },
      { usage: '--propose', help: 'queue their suggested fixes as one proposal' },
      ...paging(100),
    ],
    load: async () => (await import('../commands/findings.ts')).findings,
  },
  {
    name: 'history',
    args: '[id]',
    summary: 'List what was applied, newest first, or show one entry',
    example: 'history --limit 10',
    flags: [
      { usage: '--actor <actor>', help: 'only entries made or proposed by this actor' },
      { usage: '--peer <peer>', help: 'only entries about this peer' },
      { usage: '--since <date>', help: 'only entries from this UTC date or time on' },
      ...paging(50),
    ],
    load: async () => (await import('../commands/history.ts')).history,
  },
  {
    name: 'undo',
    args: '<id>',
    summary: 'Undo a history entry',
    example: 'undo h12 --reason "wrong person"',
    flags: [
      { usage: '--reason <text>', help: 'why, for the history' },
      { usage: '--by-line', help: "of a card that has changed since, take back only this entry's lines" },
      { usage: '--skip-conflicts', help: 'undo the rest, and leave what later work has changed' },
    ],
    load: async () => (await import('../commands/history.ts')).undo,
  },
  {
    name: 'status',
    summary: 'Count what the store holds and what is waiting',
    example: 'status --json',
    load: async () => (await import('../commands/settings.ts')).status,
  },
  {
    name: 'config list',
    summary: 'List the settings, which live in the store',
    example: 'config list',
    load: async () => (await import('../commands/settings.ts')).list,
  },
  {
    name: 'config get',
    args: '<name>',
    summary: 'Print one setting',
    example: 'config get review.policy',
    load: async () => (await import('../commands/settings.ts')).get,
  },
  {
    name: 'config set',
    args: '<name> <value>',
    summary: 'Change one setting',
    example: 'config set review.policy strict',
    load: async () => (await import('../commands/settings.ts')).set,
  },
];
