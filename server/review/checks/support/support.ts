import type { Statement } from '../check.ts';

/** Why the rules cannot read the statement against its evidence, or `null` if they can. */
export function whyUnread({ evidence }: Statement): string | null {
  return evidence?.length ? null : 'It cites no message, so it was compared only with memory.';
}
