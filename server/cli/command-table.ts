import type { CommandSpec } from './command.ts';
import { AGENT_COMMANDS } from './tables/agents.ts';
import { EMBED_COMMAND } from './tables/embed.ts';
import { FORGET_COMMAND } from './tables/forget.ts';
import { GOLDEN_COMMANDS } from './tables/golden.ts';
import { IMPORT_COMMANDS } from './tables/imports.ts';
import { REVIEW_COMMANDS } from './tables/review.ts';
import { LIST_COMMANDS, REPAIR_COMMANDS } from './tables/rows.ts';
import { SAFEKEEPING_COMMANDS } from './tables/safekeeping.ts';
import { SHADOW_COMMANDS } from './tables/shadow.ts';
import { SHARING_COMMANDS } from './tables/sharing.ts';
import { UPKEEP_COMMANDS } from './tables/upkeep.ts';

/** Every command. Parsing, help and the docs' test all read this. */
export const COMMANDS_BY_HEADING: Record<string, CommandSpec[]> = {
  Review: REVIEW_COMMANDS,
  'Connect an agent': AGENT_COMMANDS,
  Look: LIST_COMMANDS,
  'Tune and check recall': [EMBED_COMMAND, ...GOLDEN_COMMANDS],
  Repair: [...REPAIR_COMMANDS, FORGET_COMMAND],
  'Keep it safe': SAFEKEEPING_COMMANDS,
  'Share between agents': SHARING_COMMANDS,
  'Upkeep, for agents and scripts': UPKEEP_COMMANDS,
  'Try before you switch': SHADOW_COMMANDS,
  Migrate: IMPORT_COMMANDS,
};

export const COMMANDS = Object.values(COMMANDS_BY_HEADING).flat();

/** The first words of two-word commands. */
export const GROUPS: Record<string, string> = {
  review: 'Read the queue of proposals',
  config: 'Read and change settings',
  alias: 'Add or move an alias',
  fact: 'Add, retract or share a fact',
  card: 'Replace a card',
  golden: 'Store or remove golden cases',
  import: 'Bring in memory from Markdown, another program or a repository',
};
