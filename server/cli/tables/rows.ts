import type { CommandSpec, Flag } from '../command.ts';
import { ENCODING, OBSERVER, PAIR, PEER, paging, required, SESSION } from './flags.ts';

const lists = (): Promise<typeof import('../commands/lists.ts')> => import('../commands/lists.ts');
const repairs = (): Promise<typeof import('../commands/repairs.ts')> => import('../commands/repairs.ts');

const own = (flag: Flag): Flag => ({ ...flag, own: true });

const AT_ANOTHER_TIME: Flag[] = [
  { usage: '--as-of <date>', help: 'the facts that held at this time, or at the end of this day' },
  { usage: '--include-ended', help: 'also facts that have ended, were superseded or have yet to start' },
].map(own);

const FACT_FILTERS: Flag[] = [
  { usage: '--phase <phase>', help: 'how its dates stand to the present', choices: ['holds', 'ended', 'upcoming'] },
  { usage: '--since <date>', help: 'only facts that started on this date or later' },
  { usage: '--until <date>', help: 'only facts that started on this date or earlier' },
  { usage: '--pinned [bool]', help: 'only pinned facts, or with false the others', choices: ['true', 'false'] },
  {
    usage: '--used [bool]',
    help: 'only facts that an agent was told or found, or with false the others',
    choices: ['true', 'false'],
  },
  {
    usage: '--sort <key>',
    help: 'what to sort by',
    default: 'changed',
    choices: ['changed', 'start', 'end', 'uses', 'last_used', 'pinned'],
  },
  { usage: '--order <order>', help: 'which way', default: 'desc', choices: ['desc', 'asc'] },
].map(own);

export const LIST_COMMANDS: CommandSpec[] = [
  {
    name: 'peers',
    summary: 'List people and agents',
    example: 'peers',
    flags: paging(-1),
    load: async () => (await lists()).peers,
  },
  {
    name: 'aliases',
    summary: 'List the names that point at peers',
    example: 'aliases --peer user',
    flags: [PEER, ...paging(-1)],
    load: async () => (await lists()).aliases,
  },
  {
    name: 'sessions',
    summary: 'List sessions, latest first',
    example: 'sessions --limit 10',
    flags: [PEER, ...paging(-1)],
    load: async () => (await lists()).sessions,
  },
  {
    name: 'cards',
    summary: 'List cards',
    example: 'cards --peer user',
    flags: [PEER, OBSERVER, ...paging(100)],
    load: async () => (await lists()).cards,
  },
  {
    name: 'messages',
    summary: 'List messages, oldest first',
    example: 'messages --peer user --limit 20',
    flags: [SESSION, PEER, ...paging(50)],
    load: async () => (await lists()).messages,
  },
  {
    name: 'summaries',
    summary: 'List session summaries',
    example: 'summaries --limit 5',
    flags: [SESSION, ...paging(100)],
    load: async () => (await lists()).summaries,
  },
  {
    name: 'facts',
    summary: 'List facts, last changed first',
    example: 'facts --peer user --status candidate',
    flags: [
      PEER,
      OBSERVER,
      {
        usage: '--status <status>',
        help: 'active, candidate, superseded or retracted; empty or "all" for all',
        default: 'active',
      },
      { usage: '--kind <kind>', help: 'only facts of this kind' },
      { usage: '--source <source>', help: 'only facts from this source', own: true, short: '--so' },
      ...AT_ANOTHER_TIME,
      ...FACT_FILTERS,
      ...paging(100),
    ],
    load: async () => (await lists()).facts,
  },
  {
    name: 'search',
    args: '<query>',
    summary: 'Search active facts, or messages, best first',
    example: 'search "tea or coffee" --peer user',
    flags: [
      PEER,
      OBSERVER,
      { usage: '--in <what>', help: 'what to search', default: 'facts', choices: ['facts', 'messages'] },
      {
        usage: '--repo <dir|name>',
        help: 'search an imported repository instead',
        conflicts: ['peer', 'observer', 'in', 'cursor', 'asOf', 'includeEnded'],
      },
      ...AT_ANOTHER_TIME,
      { usage: '--why', help: 'show the reasons for each score' },
      ...paging(10),
    ],
    load: async () => (await import('../commands/recall.ts')).search,
  },
  {
    name: 'context',
    summary: 'Print the text that is injected into a prompt',
    example: 'context --peer user --observer ai --query "dinner plans"',
    flags: [
      ...PAIR,
      SESSION,
      { usage: '--query <text>', help: "the user's message" },
      { usage: '--as-of <date>', help: 'what held on this day, or at this time' },
      { usage: '--prompt', help: 'print what a turn gets: dated lines, with no labels', own: true },
    ],
    json: false,
    load: async () => (await import('../commands/recall.ts')).context,
  },
];

const SOURCE = { usage: '--source <source>', help: 'where it came from', default: 'manual' };

const VALIDITY: Flag[] = [
  { usage: '--valid-from <date>', help: 'when it became true, such as 2026-03-14; "none" for no date' },
  { usage: '--valid-until <date>', help: 'its last day, or the time when it stops; "none" for no date' },
  { usage: '--pin', help: 'put it in every prompt' },
].map(own);

export const REPAIR_COMMANDS: CommandSpec[] = [
  ...['add', 'move'].map((verb) => ({
    name: `alias ${verb}`,
    args: '<alias>',
    summary: verb === 'add' ? 'Point an alias at a peer' : 'Point an alias at another peer',
    example: `alias ${verb} telegram:1001 --peer user --verified`,
    flags: [
      required(PEER),
      SOURCE,
      { usage: '--confidence <x>', help: 'from 0 to 1', default: 1 },
      { usage: '--verified', help: 'a person has confirmed it' },
    ],
    load: async () => (await repairs()).setAlias,
  })),
  {
    name: 'fact add',
    args: '<content>',
    summary: 'Add an active fact',
    example: 'fact add "Prefers tea" --peer user --observer ai --kind preference',
    flags: [
      ...PAIR,
      { usage: '--kind <kind>', help: 'such as preference', default: 'note' },
      SOURCE,
      ...VALIDITY,
      own({ usage: '--replaces <fact-id>', help: 'an active fact of the pair, which ends where this one starts' }),
    ],
    load: async () => (await repairs()).addFact,
  },
  {
    name: 'fact edit',
    args: '<fact-id>',
    summary: "Change a fact's dates or its pin",
    example: 'fact edit fact_0123456789abcdef --valid-until 2026-03-14',
    flags: [...VALIDITY, own({ usage: '--unpin', help: 'take its pin away', conflicts: ['pin'] })],
    load: async () => (await repairs()).editFact,
  },
  {
    name: 'fact retract',
    args: '<fact-id>',
    summary: 'Retract a fact',
    example: 'fact retract fact_0123456789abcdef',
    load: async () => (await repairs()).retractFact,
  },
  {
    name: 'card replace',
    summary: "Replace a pair's card",
    example: 'card replace --peer user --observer ai --from-file card.json',
    flags: [
      ...PAIR,
      { usage: '--from-file <file>', help: 'a JSON list of lines; - for stdin', required: true },
      { usage: '--allow-empty', help: 'let an empty list erase the card' },
      ENCODING,
    ],
    load: async () => (await repairs()).replaceCard,
  },
];
