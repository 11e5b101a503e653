import { CalendarClock, CalendarX2, Pin, Replace } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import type { ListedFact } from '../../../shared/schemas/browse.ts';
import { Badge } from '../controls/badge.tsx';
import { FactStatusBadge } from '../memory/row-badges.tsx';

type Standing = Pick<ListedFact, 'status' | 'phase' | 'replaced'>;

const MARKS = {
  ended: { label: 'Ended', icon: CalendarX2, tone: 'neutral' },
  replaced: { label: 'Replaced', icon: Replace, tone: 'neutral' },
  upcoming: { label: 'Upcoming', icon: CalendarClock, tone: 'accent' },
} as const;

export function markOf({ phase, replaced }: Standing): keyof typeof MARKS | undefined {
  if (phase === 'holds') return undefined;
  return replaced ? 'replaced' : phase;
}

/** Why a fact is not believed today. Nothing for an active one that holds. */
export function StandingBadges({ fact }: { fact: Standing }): ReactNode {
  const mark = fact.status === 'retracted' ? undefined : markOf(fact);
  return (
    <>
      {(fact.status === 'candidate' || fact.status === 'retracted') && <FactStatusBadge status={fact.status} />}
      {mark && (
        <Badge tone={MARKS[mark].tone} icon={MARKS[mark].icon}>
          {MARKS[mark].label}
        </Badge>
      )}
    </>
  );
}

export function PinnedBadge(): ReactElement {
  return (
    <Badge tone="accent" icon={Pin}>
      Pinned
    </Badge>
  );
}
