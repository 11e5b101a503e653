import { CircleDashed, Undo2 } from 'lucide-react';
import type { ReactElement } from 'react';
import type { HistoryKind, HistorySummary } from '../../../shared/schemas/history.ts';
import { Badge, type Tone } from '../../ui/controls/badge.tsx';

export const KINDS: Record<HistoryKind, { label: string; tone: Tone }> = {
  approval: { label: 'Approved', tone: 'success' },
  policy: { label: 'By policy', tone: 'neutral' },
  edit: { label: 'Direct edit', tone: 'neutral' },
  import: { label: 'Import', tone: 'neutral' },
  forget: { label: 'Forgotten', tone: 'warning' },
  rejection: { label: 'Rejected', tone: 'danger' },
  undo: { label: 'Undo', tone: 'warning' },
};

export function EntryBadges({ entry }: { entry: HistorySummary }): ReactElement {
  return (
    <>
      <Badge tone={KINDS[entry.kind].tone}>{KINDS[entry.kind].label}</Badge>
      {entry.incomplete && entry.undone_by === null && (
        <Badge tone="warning" icon={CircleDashed}>
          Incomplete
        </Badge>
      )}
      {entry.undone_by !== null && <Badge icon={Undo2}>Undone</Badge>}
    </>
  );
}
