import type { CommandSpec } from '../command.ts';
import { ENCODING, most, OBSERVER, PEER, SESSION } from './flags.ts';
import { HERMES_HOME } from './hermes.ts';

export const SHADOW_COMMANDS: CommandSpec[] = [
  {
    name: 'shadow-replay',
    summary: "Replay stored messages, and compare each context with Hermes' own memory",
    example: 'shadow-replay --peer user --log replay.jsonl',
    flags: [
      PEER,
      OBSERVER,
      SESSION,
      most('limit', 'turns, counted from the latest', 500),
      HERMES_HOME,
      { usage: '--log <file>', help: 'write the log to this new file, and print its summary' },
      ENCODING,
    ],
    load: async () => (await import('../commands/shadow.ts')).replay,
  },
  {
    name: 'shadow-log',
    summary: 'Print what shadow mode has logged, as JSON Lines',
    example: 'shadow-log > shadow.jsonl',
    load: async () => (await import('../commands/shadow.ts')).log,
  },
  {
    name: 'shadow-summary',
    summary: 'Say from a shadow log whether to switch to Memdesk',
    example: 'shadow-summary --log replay.jsonl',
    flags: [{ usage: '--log <file>', help: "a log, or - for stdin; by default the store's own" }, ENCODING],
    load: async () => (await import('../commands/shadow.ts')).summary,
  },
];
