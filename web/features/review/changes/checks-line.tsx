import { Link } from '@tanstack/react-router';
import { ChevronDown, ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { checksNotRun, describeChecks } from '../../../../shared/changes/checks-run.ts';
import { Button } from '../../../ui/controls/button.tsx';
import { UserText } from '../../../ui/controls/user-text.tsx';
import { FactOptions, type OptionProps } from './fact-options.tsx';
import { factsBeside } from './replacement.ts';

/** The foot of a waiting fact: which checks have run and, folded away, the nearest facts that are not close. */
export function ChecksLine({ change, checking, onEdit }: OptionProps & { checking: boolean }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  // Nothing has checked a wording that is still being saved.
  const isDue = checking || change.checked.length === 0;
  const checks = describeChecks(change, isDue);
  const [missing] = isDue ? [] : checksNotRun(change);
  const { far } = factsBeside(change);
  if (checks === null) return null;
  return (
    <div>
      <div className="checks-line muted">
        <p>
          <UserText text={checks} />{' '}
          {missing && (
            <Link to="/settings" search={{ section: missing === 'meaning' ? 'recall' : 'approval' }}>
              Settings
            </Link>
          )}
        </p>
        {far.length > 0 && (
          <Button
            small
            variant="quiet"
            icon={isOpen ? ChevronDown : ChevronRight}
            aria-expanded={isOpen}
            onClick={() => setOpen(!isOpen)}
          >
            Nearest facts
          </Button>
        )}
      </div>
      {isOpen && <FactOptions facts={far} change={change} onEdit={onEdit} />}
    </div>
  );
}
