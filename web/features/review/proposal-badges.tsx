import { Check, CircleSlash, Flag, GitPullRequestArrow, Undo2, X } from 'lucide-react';
import type { ReactElement } from 'react';
import type { ProposalSummary } from '../../../shared/schemas/proposals.ts';
import { plural } from '../../../shared/text/text.ts';
import { Badge } from '../../ui/controls/badge.tsx';

const OUTCOMES = {
  applied: { tone: 'success', icon: Check, children: 'Applied' },
  rejected: { tone: 'danger', icon: X, children: 'Rejected' },
  obsolete: { icon: CircleSlash, children: 'Obsolete' },
  undone: { icon: Undo2, children: 'Undone' },
} as const;

export function ProposalBadges({ proposal }: { proposal: ProposalSummary }): ReactElement {
  const { status, undone, stale, flag_count } = proposal;
  if (status !== 'pending') return <Badge {...OUTCOMES[undone ? 'undone' : status]} />;
  return (
    <>
      {stale && (
        <Badge tone="danger" icon={GitPullRequestArrow}>
          Stale
        </Badge>
      )}
      {flag_count > 0 && (
        <Badge tone="warning" icon={Flag}>
          {plural(flag_count, 'flag')}
        </Badge>
      )}
    </>
  );
}
