import type { Peer } from '../../../shared/schemas/rows.ts';
import { NAMES } from './prose.ts';
import { itemAt } from './random.ts';

export interface Member extends Pick<Peer, 'id' | 'display_name' | 'kind'> {
  alias: string;
  verified: 0 | 1;
}

export const PLATFORMS = ['telegram', 'cli', 'discord', 'slack', 'matrix'];
export const FACT_KINDS = ['note', 'preference', 'project', 'personal', 'decision', 'constraint'];
export const FACT_SOURCES = ['agent-reflection', 'manual', 'agent-consolidation', 'honcho-import'];

function named(number: number, kind: Peer['kind']): Member {
  const name = itemAt(NAMES, 5_000 + number);
  const id = name.toLowerCase();
  return {
    id,
    display_name: name,
    kind,
    alias: kind === 'ai' ? `agent:${id}` : `telegram:${7000 + number}`,
    verified: 1,
  };
}

/** An account that nobody has named, with the platform id of someone who is known under another prefix. */
function stranger(number: number): Member {
  const id = `discord-${7000 + number}`;
  return { id, display_name: id, kind: 'human', alias: `discord:${7000 + number}`, verified: 0 };
}

/** The subject of half the facts. */
export const OWNER = named(0, 'human');
/** Busiest first, as are the guests. */
export const AGENTS = [100, 101, 102].map((number) => named(number, 'ai'));
export const MAIN_AGENT = itemAt(AGENTS, 0);
export const GUESTS = [
  ...Array.from({ length: 42 }, (_, index) => named(index + 1, 'human')),
  ...[0, 1, 5, 900].map(stranger),
];
export const CAST = [OWNER, ...AGENTS, ...GUESTS];

/** The owner's chat with the main agent, which never ends and holds a tenth of the messages. */
export const LONG_SESSION = 'telegram-home';
