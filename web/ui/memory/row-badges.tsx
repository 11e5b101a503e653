import { TriangleAlert } from 'lucide-react';
import type { ReactElement } from 'react';
import type { FactStatus } from '../../../shared/schemas/rows.ts';
import { Badge, type Tone } from '../controls/badge.tsx';
import { UserText } from '../controls/user-text.tsx';
import { Notice } from '../layout/notice.tsx';

export const FACT_STATUSES: Record<FactStatus, { label: string; tone: Tone }> = {
  active: { label: 'Active', tone: 'success' },
  candidate: { label: 'Candidate', tone: 'accent' },
  superseded: { label: 'Superseded', tone: 'neutral' },
  retracted: { label: 'Retracted', tone: 'danger' },
};

export function FactStatusBadge({ status }: { status: FactStatus }): ReactElement {
  return <Badge tone={FACT_STATUSES[status].tone}>{FACT_STATUSES[status].label}</Badge>;
}

export function DamagedBadge(): ReactElement {
  return (
    <Badge tone="warning" icon={TriangleAlert}>
      Damaged
    </Badge>
  );
}

export function DamagedNotice({ damage }: { damage: string }): ReactElement {
  return (
    <Notice tone="warning">
      <strong>Damaged.</strong> <UserText text={damage} />
    </Notice>
  );
}
