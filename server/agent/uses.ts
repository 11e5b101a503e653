import type { ContextLine } from '../../shared/schemas/context.ts';
import type { Store } from '../store/store.ts';
import { countUses } from '../store/tables/uses.ts';

// A use waits in memory for a write that is made anyway, so that counting adds no commit to a turn.

const waiting = new WeakMap<Store, string[]>();

/** A fact's line outside any section takes it back. */
export function toldIn(lines: readonly ContextLine[]): string[] {
  return lines.flatMap(({ section, fact_id }) => (section && fact_id) || []);
}

export function noteUses(store: Store, factIds: readonly string[]): void {
  if (!store.readOnly) waiting.set(store, [...(waiting.get(store) ?? []), ...factIds]);
}

export function hasUnsavedUses(store: Store): boolean {
  return (waiting.get(store)?.length ?? 0) > 0;
}

/** Call it inside a write. */
export function saveUses(store: Store): void {
  countUses(store, waiting.get(store)?.splice(0) ?? []);
}
