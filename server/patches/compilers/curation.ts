import type { Change } from '../../../shared/changes/changes.ts';
import { type Pair, samePair } from '../../../shared/schemas/rows.ts';
import { lightForm, quoted } from '../../../shared/text/text.ts';
import { withLines } from '../../review/ops/cards.ts';
import { lineText } from '../../review/validation.ts';
import type { PatchReader } from '../reader.ts';
import { addToCard, type Compiled, cardItems, replaceCardWith, statusChanges } from './parts.ts';

// Candidate review, card review, and the Honcho migration review that wraps one of each.

function candidateDecisions(reader: PatchReader, pair: Pair | undefined): Record<string, Change[]> {
  return statusChanges(reader, pair, ({ status }) =>
    status === 'candidate' ? null : `is ${status}, not a candidate; build a new packet`,
  );
}

function additionsOf(reader: PatchReader): string[] {
  const seen = new Set<string>();
  return reader.list('card_additions', lineText).map(({ at, value }) => {
    if (seen.has(lightForm(value))) reader.fail(`${at} repeats the line ${quoted(value)}`);
    seen.add(lightForm(value));
    return value;
  });
}

export function compileCandidateReview(reader: PatchReader): Compiled {
  const pair = reader.pair();
  const byKey = { ...candidateDecisions(reader, pair), card_additions: addToCard(reader, pair, additionsOf(reader)) };
  return { changes: reader.inOrder(byKey), observer: pair?.observer_peer_id };
}

export function compileCardReview(reader: PatchReader): Compiled {
  const pair = reader.pair();
  return {
    changes: replaceCardWith(reader, pair, reader.field('card_replace', cardItems)),
    observer: pair?.observer_peer_id,
  };
}

export function compileHonchoMigrationReview(reader: PatchReader): Compiled {
  const pair = reader.pair();
  const candidates = reader.inner('candidate_patch', 'candidate-review');
  const card = reader.inner('card_patch', 'card-review');
  for (const inner of [candidates, card]) {
    const innerPair = inner?.pair();
    if (pair && innerPair && !samePair(pair, innerPair))
      inner?.fail('subject_peer_id and observer_peer_id must match the outer patch');
  }

  const decisions = candidates ? candidates.inOrder(candidateDecisions(candidates, pair)) : [];
  const additions = candidates ? additionsOf(candidates) : [];
  const items = card?.field('card_replace', cardItems);
  // The additions join the new card, which would otherwise erase them.
  const newCard = card ? replaceCardWith(card, pair, items && withLines(items, additions)) : [];
  return {
    changes: reader.inOrder({ candidate_patch: decisions, card_patch: newCard }),
    observer: pair?.observer_peer_id,
  };
}
