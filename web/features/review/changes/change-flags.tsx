import { Flag, ScanEye } from 'lucide-react';
import type { ReactNode } from 'react';
import { passedSecondLook } from '../../../../shared/changes/checks-run.ts';
import type { ReviewedChange } from '../../../../shared/schemas/proposals.ts';
import { UserText } from '../../../ui/controls/user-text.tsx';
import { flagName, watchFlag } from '../flag-watch.ts';

export function ChangeFlags({ proposalId, change }: { proposalId: string; change: ReviewedChange }): ReactNode {
  if (change.flags.length === 0) return null;
  return (
    <ul className="flags" aria-label="Flags">
      {change.flags.map(({ message, check }, index) => (
        <li
          key={`${index} ${change.flag_keys[index]}`}
          ref={watchFlag}
          data-flag={flagName(proposalId, change.flag_keys[index] ?? '')}
        >
          <Flag aria-hidden />
          <span>
            {check === 'second_look' && <strong>Second look, in a model’s words: </strong>}
            <UserText text={message} />
          </span>
        </li>
      ))}
      {passedSecondLook(change) && (
        <li className="muted">
          <ScanEye aria-hidden />A second look has no objection. That removes no flag.
        </li>
      )}
    </ul>
  );
}
