import type { Flag } from '../../../shared/schemas/proposals.ts';
import { quoted } from '../../../shared/text/text.ts';
import { termsOf } from '../../recall/text/analyse.ts';
import type { Store } from '../../store/store.ts';
import { nameOf } from '../../store/tables/peers.ts';
import type { CheckInput } from './check.ts';

const LARGE_SHARE = 1 / 3;
const MOST_NAMED = 4;

/** Warns when a card loses a large share of its text, or one line loses several of its clauses. */
export function cardLossFlags(store: Store, { card }: CheckInput): Flag[] {
  if (!card) return [];
  const { base, items } = card;
  const name = termsOf(nameOf(store, card.subject_peer_id));
  const surviving = new Set(items.flatMap(termsOf));
  const isLost = (clause: string): boolean => {
    const terms = termsOf(clause).filter((term) => !name.includes(term));
    return terms.filter((term) => surviving.has(term)).length < terms.length / 3;
  };
  const lostByLine = base
    .filter((line) => !items.includes(line))
    .map((line) => line.split(/[;；。]\s*|\.\s+/).filter(isLost));
  const lost = lostByLine.flat();
  const isLarge = lost.join('').length > base.join('').length * LARGE_SHARE;
  if (!isLarge && lostByLine.every((clauses) => clauses.length < 2)) return [];

  const more = lost.length > MOST_NAMED ? ` and ${lost.length - MOST_NAMED} more` : '';
  return [{ code: 'card_loss', message: `The card loses ${lost.slice(0, MOST_NAMED).map(quoted).join(', ')}${more}.` }];
}
