import { wordsOf } from '../../recall/text/analyse.ts';
import type { Store } from '../../store/store.ts';
import { listCards } from '../../store/tables/cards.ts';
import type { Standing } from './standing.ts';

export const GENERIC_NAMES: ReadonlySet<string> = new Set([
  'user',
  'default',
  'assistant',
  'unknown',
  'peer',
  'bot',
  'the',
]);

const NAME_LINE = /^(?:(?:full |preferred )?name *:|(?:the )?user['’]s name is) *([^.,;(]{1,60})(?:[.,;(]|$)/i;

/** A peer that is named after its account has the platform in its name, as every other account there does. */
export function tellingWords({ aliases }: Standing, name: string): string[] {
  const platforms = aliases.flatMap(({ alias }) => (alias.includes(':') ? wordsOf(alias.split(':')[0] ?? '') : []));
  return wordsOf(name).filter((word) => !GENERIC_NAMES.has(word) && !platforms.includes(word));
}

/** By subject. Hermes' USER.md and Honcho's cards often hold the only name that the store has for someone. */
export function namesOnCards(store: Store, observer_peer_id?: string): Map<string, string> {
  const latestLast = listCards(store, { observer_peer_id }, { limit: -1 }).items.toReversed();
  return new Map(
    latestLast.flatMap(({ subject_peer_id, items }) => {
      const name = items.map((line) => NAME_LINE.exec(line)?.[1]?.trim()).find(Boolean);
      return name ? [[subject_peer_id, name] as const] : [];
    }),
  );
}

/** "User", "default" and "1001" are no names. */
export function hasName(standing: Standing): boolean {
  return tellingWords(standing, standing.peer.display_name).some((word) => /\p{L}/u.test(word));
}

/** Their own, or else the one on their card. */
export function knownName(store: Store, standing: Standing): string | undefined {
  return hasName(standing) ? standing.peer.display_name : namesOnCards(store).get(standing.peer.id);
}

/** The name that a person without one takes from the peer that is merged into them. */
export function inheritedName(merged: Standing, kept: Standing): string | null {
  const arePeople = merged.peer.kind === 'human' && kept.peer.kind === 'human';
  return arePeople && hasName(merged) && !hasName(kept) ? merged.peer.display_name : null;
}
