import type { ChangeOf } from '../../../shared/changes/changes.ts';
import type { Fact } from '../../../shared/schemas/rows.ts';
import { NO_VALIDITY, VALIDITY_FIELDS, type Validity } from '../../../shared/schemas/validity.ts';
import type { Store } from '../../store/store.ts';
import { validitiesTaken } from '../../store/tables/bundles.ts';
import { hasPassed, validityOf } from '../../store/tables/validity.ts';
import { type FactLine, validityOn } from './format.ts';

// What a line of a bundle asks of a fact's start, end and pin. Each of the three is settled by itself.

export type Redating = Pick<ChangeOf<'receive_fact'>, keyof Validity | 'base_validity' | 'sent'>;

export interface Origins {
  here: string;
  there: string;
}

/** What both stores last had: the later of what each took from the other, or else what one took from a third. */
function lastInCommon(store: Store, { id, taken = [] }: FactLine, { here, there }: Origins): Validity {
  const ours = validitiesTaken(store, id);
  const exchanged = [
    ...ours.filter(({ origin }) => origin === there),
    ...taken.filter(({ origin }) => origin === here),
  ];
  return exchanged.toSorted((a, b) => b.round - a.round)[0] ?? taken[0] ?? ours[0] ?? NO_VALIDITY;
}

function only(fields: readonly (keyof Validity)[], validity: Validity): Partial<Validity> {
  return Object.fromEntries(fields.map((field) => [field, validity[field]]));
}

function sentIn(line: FactLine, { here }: Origins): Redating['sent'] {
  const validity = validityOn(line);
  const round = (line.taken?.find(({ origin }) => origin === here)?.round ?? 0) + 1;
  return validity && { ...validity, round };
}

export function datingOfNew(line: FactLine, origins: Origins): Redating {
  const sent = sentIn(line, origins);
  const given = VALIDITY_FIELDS.filter((field) => sent?.[field]);
  return sent ? { sent, ...only(given, sent) } : {};
}

/** It has a `base_validity` only if the sender has changed something that is otherwise here. */
export function redatingOf(store: Store, line: FactLine, fact: Fact, origins: Origins, isBack: boolean): Redating {
  const sent = sentIn(line, origins);
  if (!sent) return {};
  const ours = validityOf(store, fact.id);
  // The end came with the bundle that superseded it.
  const isRestored = isBack && fact.status === 'superseded' && hasPassed(store, ours.valid_until);
  const common = { ...lastInCommon(store, line, origins), ...(isRestored && { valid_until: ours.valid_until }) };
  const changed = VALIDITY_FIELDS.filter((field) => sent[field] !== common[field] && sent[field] !== ours[field]);
  if (changed.length === 0) return { sent };
  return { sent, ...only(changed, sent), base_validity: { ...ours, ...only(changed, common) } };
}

/** Whether the fact was superseded here at an end which the sender has since put off. */
export function isProlonged(store: Store, fact: Fact, { valid_until, base_validity }: Redating): boolean {
  const end = validityOf(store, fact.id).valid_until;
  const ranOut = fact.status === 'superseded' && hasPassed(store, end) && end === base_validity?.valid_until;
  return ranOut && valid_until !== undefined && !hasPassed(store, valid_until);
}
