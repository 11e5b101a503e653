import { z } from 'zod';
import type { Change, ChangeOf } from '../../../shared/changes/changes.ts';
import { type Fact, type FactStatus, type Pair, samePair } from '../../../shared/schemas/rows.ts';
import { dateSchema, validityIn } from '../../../shared/schemas/validity.ts';
import { quoted, shorten } from '../../../shared/text/text.ts';
import type { Draft } from '../../review/draft.ts';
import { cardAdditions, cardReplacement } from '../../review/ops/cards.ts';
import { statusChange } from '../../review/ops/facts.ts';
import { anyText, cardProblems, confidence, factText, labelText } from '../../review/validation.ts';
import { newId } from '../../store/ids.ts';
import { cardLines } from '../../store/tables/cards.ts';
import type { PatchReader } from '../reader.ts';

// What several patch types have in common.

export interface Compiled extends Pick<Draft, 'changes' | 'window' | 'questions'> {
  /** The observer, who is taken to be the patch's author. */
  observer?: string | undefined;
}

export const optionalText = anyText
  .overwrite((text) => shorten(text.trim(), 4_000))
  .nullish()
  .transform((text) => text || undefined);

export const messageIds = z.array(z.int()).overwrite((ids) => [...new Set(ids)]);

/** Models send null, "" or false for a key that they mean to leave out. */
function ifMeant<T>(schema: z.ZodType<T>): z.ZodType<T | undefined> {
  return z
    .preprocess((value) => (value === null || value === '' || value === false ? undefined : value), schema.optional())
    .optional();
}

export function newFactShape(defaultSource: string) {
  return {
    content: factText,
    kind: labelText.default('note'),
    source: labelText.default(defaultSource),
    confidence: confidence.optional(),
    quote: optionalText.optional(),
    reason: optionalText.optional(),
    valid_from: ifMeant(dateSchema),
    valid_until: ifMeant(dateSchema),
    replaces: ifMeant(z.string()),
    pinned: ifMeant(z.boolean()),
  };
}

type NewFactFields = Omit<ChangeOf<'add_fact'>, 'op' | 'fact_id' | 'confidence'> & { confidence?: number | undefined };

export function newFact({
  confidence: stated,
  valid_from,
  valid_until,
  pinned,
  ...fields
}: NewFactFields): ChangeOf<'add_fact'> {
  return {
    op: 'add_fact',
    fact_id: newId('fact'),
    ...fields,
    ...validityIn({ valid_from, valid_until, pinned }),
    confidence: stated ?? 1,
    confidence_stated: stated !== undefined,
  };
}

const STATUS_LISTS = {
  promote_fact_ids: 'active',
  supersede_fact_ids: 'superseded',
  retract_fact_ids: 'retracted',
} as const;

const factReference = z.preprocess(
  (entry) => (typeof entry === 'string' ? { id: entry } : entry),
  z.object(
    { id: z.string(), reason: optionalText.optional() },
    'must be a fact id, or an object with "id" and "reason"',
  ),
);

/** Why a fact may not be given a status, if it may not. */
type StatusRule = (fact: Fact, status: FactStatus) => string | null;

/** The promotions, supersessions and retractions, by their keys. */
export function statusChanges(
  reader: PatchReader,
  pair: Pair | undefined,
  objection: StatusRule,
): Record<string, ChangeOf<'set_fact_status'>[]> {
  const namedAt = new Map<string, string>();
  const compile = (key: string, status: FactStatus): ChangeOf<'set_fact_status'>[] =>
    reader.list(key, factReference).flatMap(({ at, value: { id, reason } }) => {
      const refuse = (why: string): never[] => reader.fail(`${at}: the fact ${quoted(id)} ${why}`) ?? [];
      const fact = reader.fact(id);
      // Another agent's fact is not so much as admitted to exist.
      if (!fact || (pair && fact.observer_peer_id !== pair.observer_peer_id))
        return refuse("does not exist in this observer's memory; use an id from the packet");
      if (pair && !samePair(fact, pair)) {
        return refuse(
          `belongs to another pair, not to ${pair.subject_peer_id} as remembered by ${pair.observer_peer_id}`,
        );
      }
      if (namedAt.has(id)) return refuse(`is already named at ${namedAt.get(id)}; name each fact once`);
      namedAt.set(id, at);
      const why = objection(fact, status);
      return why ? refuse(why) : [statusChange(fact, status, reason)];
    });
  return Object.fromEntries(Object.entries(STATUS_LISTS).map(([key, status]) => [key, compile(key, status)]));
}

export const cardItems = z.array(anyText);

function checkedCard(reader: PatchReader, key: string, change: ChangeOf<'replace_card'>): Change[] {
  const allowEmpty = reader.field('allow_empty', z.boolean().default(false)) ?? false;
  for (const problem of cardProblems(change, allowEmpty)) reader.fail(`${key} ${problem}`);
  return [change];
}

export function replaceCardWith(reader: PatchReader, pair: Pair | undefined, items: string[] | undefined): Change[] {
  const base = reader.field('base_card', cardItems.nullish());
  if (!pair || !items) return [];
  return checkedCard(reader, 'card_replace', cardReplacement(pair, base ?? cardLines(reader.store, pair), items));
}

/** Additions go on the card as it is now, whichever card their author saw. */
export function addToCard(reader: PatchReader, pair: Pair | undefined, additions: string[]): Change[] {
  if (!pair || additions.length === 0) return [];
  return checkedCard(reader, 'card_additions', cardAdditions(pair, cardLines(reader.store, pair), additions));
}
