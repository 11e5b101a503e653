import { CheckCheck } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { ProposalSummary } from '../../../shared/schemas/proposals.ts';
import { useCommands } from '../../ui/commands.ts';
import { Badge } from '../../ui/controls/badge.tsx';
import { Button } from '../../ui/controls/button.tsx';
import { BatchDialog, isPlain } from './batch-dialog.tsx';

// The most that one request may approve.
const BATCH_LIMIT = 1000;

interface ApplyUnflaggedProps {
  waiting: ProposalSummary[];
  onApplied: (ids: string[]) => void;
}

export function ApplyUnflagged({ waiting, onApplied }: ApplyUnflaggedProps): ReactElement {
  const unflagged = waiting.filter(isPlain);
  const [listed, setListed] = useState<string[] | null>(null);
  const open = unflagged.length > 0 && (() => setListed(unflagged.slice(0, BATCH_LIMIT).map(({ id }) => id)));
  useCommands({ applyUnflagged: open });

  return (
    <>
      {open && (
        <Button icon={CheckCheck} onClick={open}>
          Apply all unflagged… <Badge>{unflagged.filter(({ checking }) => !checking).length}</Badge>
        </Button>
      )}
      {listed && <BatchDialog ids={listed} onApplied={onApplied} onClose={() => setListed(null)} />}
    </>
  );
}
