import type { CommandSpec } from '../command.ts';
import { ENCODING } from './flags.ts';

export const GOLDEN_COMMANDS: CommandSpec[] = [
  {
    name: 'golden-recall',
    summary: 'Check that memory answers known questions; exits with 1 unless the gate is GO',
    example: 'golden-recall --cases cases.json',
    flags: [
      { usage: '--cases <file>', help: 'JSON or JSON Lines, or - for stdin (default: the stored cases)' },
      ENCODING,
    ],
    load: async () => (await import('../commands/golden.ts')).run,
  },
  {
    name: 'golden add',
    args: '<file>',
    summary: "Store a file's golden cases, so that proposals are checked against them",
    example: 'golden add cases.json',
    flags: [ENCODING],
    load: async () => (await import('../commands/golden.ts')).add,
  },
  {
    name: 'golden remove',
    args: '<id>',
    summary: 'Remove a stored golden case',
    example: 'golden remove home-town',
    load: async () => (await import('../commands/golden.ts')).remove,
  },
];
