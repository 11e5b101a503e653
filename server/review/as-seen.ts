import { MemdeskError } from '../../shared/errors.ts';
import { quoted } from '../../shared/text/text.ts';
import type { Store } from '../store/store.ts';
import { requirePeer } from '../store/tables/unknown-names.ts';

// A request may name what the person saw when they decided. These refuse it if that has moved.

function moved(message: string, was: string[], now: string[]): MemdeskError {
  return new MemdeskError('conflict', 'This changed after it was shown, so nothing was saved. Look at it again.', {
    conflicts: [{ message, was, now }],
  });
}

/** The id of a merged peer stands for its heir, about whom the person decided nothing. */
export function requireUnmerged(store: Store, id: string): void {
  const heir = requirePeer(store, id);
  if (heir.id !== id) throw moved(`${quoted(id)} has been merged into ${heir.display_name}.`, [id], [heir.id]);
}

export function requireNothingMore(message: string, seen: string[], now: string[]): void {
  const known = new Set(seen);
  if (now.some((line) => !known.has(line))) throw moved(message, seen, now);
}

export function requireSame(message: string, seen: string[], now: string[]): void {
  if (new Set(seen).size !== new Set(now).size) throw moved(message, seen, now);
  requireNothingMore(message, seen, now);
}
