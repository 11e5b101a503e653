import { PATCH_TYPES, type PatchType } from '../../../shared/patch-types.ts';
import { RESUME } from '../../../shared/schemas/packets.ts';
import { DEFAULT_ITEMS } from '../../../shared/schemas/second-look.ts';
import type { CommandSpec, Flag, Invocation } from '../command.ts';
import { APPLY, DRY_RUN, ENCODING, MODES, most, OBSERVER, PAIR, required, SESSION } from './flags.ts';

const EXAMPLE_PAIR = '--peer user --observer ai';
const MAX_MESSAGES = most('max-messages', 'messages in a packet', 100);
const MAX_CHARS: Flag = { ...most('max-chars', 'characters of JSON', -1), own: true };
const ONE_OBSERVER: Flag = { ...OBSERVER, help: "use only this observer's memory", own: true };
const MAINTENANCE: Flag[] = [
  ...MODES,
  { usage: '--promote-candidates', help: 'also promote confident candidates' },
  most('limit', 'candidates of a pair to change', 500),
];

const CURSOR: Flag = { usage: '--cursor <cursor>', help: "the previous packet's next, for the rest", own: true };

const sizes = (active: number, candidates: number, cursor = CURSOR): Flag[] => [
  most('max-active', 'active facts', active),
  most('max-candidates', 'candidates', candidates),
  cursor,
];
const source = { usage: '--source <source>', help: 'only candidates from this source' };

const PACKETS: Record<PatchType, { about: string; example: string; flags: Flag[] }> = {
  consolidation: {
    about: "a pair's card and facts",
    example: EXAMPLE_PAIR,
    flags: [
      ...PAIR,
      ...sizes(100, 100, { ...CURSOR, help: `${CURSOR.help}; or ${RESUME}, for the facts not reread lately` }),
    ],
  },
  reflection: {
    about: "a session's unread messages",
    example: '--session 20260503_101500_ab12 --observer ai',
    flags: [
      required(SESSION),
      required(OBSERVER),
      { usage: '--since-message-id <n>', help: 'start after this message' },
      MAX_MESSAGES,
    ],
  },
  'candidate-review': {
    about: "a pair's candidates",
    example: EXAMPLE_PAIR,
    flags: [...PAIR, source, most('limit', 'candidates', 100), CURSOR],
  },
  'card-review': { about: "a pair's card", example: EXAMPLE_PAIR, flags: [...PAIR, ...sizes(50, 50)] },
  'peer-review': {
    about: 'unverified identities',
    example: '--limit 20',
    flags: [most('limit', 'peers in each list', 100), ONE_OBSERVER],
  },
  'honcho-migration-review': {
    about: "a pair's imported candidates",
    example: EXAMPLE_PAIR,
    flags: [...PAIR, { ...source, default: 'honcho-api-conclusion' }, ...sizes(50, 100)],
  },
};

function commandsFor(type: PatchType): CommandSpec[] {
  const { about, example, flags } = PACKETS[type];
  const apply = type === 'consolidation' ? 'apply-patch' : `apply-${type}-patch`;
  return [
    {
      name: `${type}-packet`,
      summary: `Build a packet of ${about}`,
      example: `${type}-packet ${example} --json`,
      flags: [...flags, MAX_CHARS],
      load: async () => async (invocation: Invocation) =>
        (await import('../commands/packets.ts')).packet(type, invocation),
    },
    {
      name: apply,
      args: '<patch-file>',
      summary: `Check, apply or propose a ${type} patch`,
      example: `${apply} - --propose < patch.json`,
      flags: [...MODES, ENCODING],
      load: async () => async (invocation: Invocation) =>
        (await import('../commands/apply-patch.ts')).applyPatch(type, invocation),
    },
  ];
}

export const UPKEEP_COMMANDS: CommandSpec[] = [
  {
    name: 'consolidate',
    summary: "Retire a pair's duplicate candidates, and promote confident ones",
    example: `consolidate ${EXAMPLE_PAIR} --dry-run`,
    flags: [...PAIR, ...MAINTENANCE],
    load: async () => (await import('../commands/maintenance.ts')).consolidate,
  },
  {
    name: 'maintenance',
    summary: 'Consolidate every pair',
    example: 'maintenance --promote-candidates --propose',
    flags: [...MAINTENANCE, ONE_OBSERVER],
    load: async () => (await import('../commands/maintenance.ts')).maintenance,
  },
  {
    name: 'reflection-maintenance',
    summary: 'Build a reflection packet for each session that is due',
    example: 'reflection-maintenance --observer ai --json',
    flags: [
      required(OBSERVER),
      { usage: '--min-messages <n>', help: 'unread messages that make a session due before it is idle', default: 20 },
      { usage: '--own-sessions', help: "leave out other agents' conversations", own: true },
      MAX_MESSAGES,
      { ...most('max-packets', 'packets', -1), own: true },
      MAX_CHARS,
    ],
    load: async () => (await import('../commands/packets.ts')).reflectionMaintenance,
  },
  {
    name: 'index',
    summary: 'Build the search index and scan for findings, to the end and with progress',
    example: 'index',
    load: async () => (await import('../commands/build-index.ts')).buildIndex,
  },
  ...PATCH_TYPES.flatMap(commandsFor),
  {
    name: 'second-look-packet',
    summary: 'Build a packet of facts to check against their evidence',
    example: 'second-look-packet --max-chars 36000 --json',
    flags: [ONE_OBSERVER, most('limit', 'facts', DEFAULT_ITEMS), MAX_CHARS],
    load: async () => (await import('../commands/second-look.ts')).packet,
  },
  {
    name: 'apply-second-look-patch',
    args: '<patch-file>',
    summary: "Check or keep a second look's verdicts",
    example: 'apply-second-look-patch - --apply < verdicts.json',
    flags: [
      DRY_RUN,
      { ...APPLY, help: 'keep the verdicts' },
      {
        usage: '--propose',
        help: 'the same as --apply, since a verdict changes no memory',
        conflicts: ['dryRun', 'apply'],
      },
      ENCODING,
    ],
    load: async () => (await import('../commands/second-look.ts')).applyPatch,
  },
];
