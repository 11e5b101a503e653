import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { factsOf } from '../../../../shared/changes/table.ts';
import { endOf, eveOf, isDay } from '../../../../shared/dates.ts';
import type { FactDetail } from '../../../../shared/schemas/browse.ts';
import type { ReviewedChange } from '../../../../shared/schemas/proposals.ts';
import { describeValidity, type Validity, type ValidityEdit, validityIn } from '../../../../shared/schemas/validity.ts';
import { capitalised } from '../../../../shared/text/text.ts';
import { routeQuery } from '../../../api/queries.ts';
import { NamedRow } from '../../../ui/layout/named-row.tsx';
import { dateLabel, useZone } from '../../../ui/validity/dates.ts';
import { UNDATED } from '../../../ui/validity/validity-fields.tsx';

// What a waiting change leaves unsaid of dates and pins comes from the facts that it promotes or replaces.

function useFact(id: string | undefined): FactDetail | undefined {
  return useQuery({ ...routeQuery('fact', { params: { id: id ?? '' } }), enabled: id !== undefined }).data;
}

function useStoredFacts(change: ReviewedChange): Record<'promoted' | 'replaced', FactDetail | undefined> {
  const isPromotion = change.op === 'set_fact_status' && change.status === 'active';
  return {
    promoted: useFact(isPromotion ? change.fact_id : undefined),
    replaced: useFact(factsOf(change).outgoing?.id),
  };
}

function givenIn(change: ReviewedChange): ValidityEdit {
  return validityIn(change as ValidityEdit);
}

/** The dates and pin that the change's fact has once it is applied. */
export function useResultingValidity(change: ReviewedChange): Validity {
  const { promoted, replaced } = useStoredFacts(change);
  const own = change.op === 'set_fact_validity' ? change.base_validity : (promoted?.stated ?? UNDATED);
  const { valid_from = own.valid_from, valid_until = own.valid_until, pinned } = givenIn(change);
  return { valid_from, valid_until, pinned: pinned ?? (own.pinned || Boolean(replaced?.pinned)) };
}

/** The dates and pin that the diff does not show, since the change does not set them. */
export function KeptValidity({ change }: { change: ReviewedChange }): ReactNode {
  const given = givenIn(change);
  const kept = Object.entries(useResultingValidity(change)).filter(([field]) => !(field in given));
  const described = change.op !== 'set_fact_validity' && describeValidity(Object.fromEntries(kept));
  return described && <NamedRow name="Stays">{capitalised(described)}</NamedRow>;
}

/** When the fact that is replaced ends: where the new one starts, and never later than it would have. */
export function ReplacedEnd({ change }: { change: ReviewedChange }): ReactNode {
  const zone = useZone();
  const { promoted, replaced } = useStoredFacts(change);
  const [firstSaid] = change.evidence.flatMap(({ message }) => message?.created_at ?? []).sort();
  const start = useResultingValidity(change).valid_from ?? promoted?.valid_from ?? firstSaid;
  if (replaced?.status !== 'active') return null;

  const eve = start && eveOf(start);
  const ownEnd = replaced.stated.valid_until;
  const endsSooner = ownEnd && (eve ? endOf(zone, ownEnd) < endOf(zone, eve) : replaced.phase === 'ended');
  const end = endsSooner ? ownEnd : eve;
  return (
    <p className="replaced-end muted">
      {end
        ? `${isDay(end) ? 'Its last day is' : 'It ends on'} ${dateLabel(end, zone)}.`
        : 'It ends when this is applied.'}
    </p>
  );
}
