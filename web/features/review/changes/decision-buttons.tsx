import { Check, Pencil, X } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Decision } from '../../../../shared/schemas/proposals.ts';
import { Button } from '../../../ui/controls/button.tsx';
import type { Stop } from './stops.ts';
import type { ChangeActions } from './use-change-cursor.ts';

interface DecisionButtonsProps {
  stop: Stop;
  /** Undefined where there is nothing to decide. */
  decision: Decision | undefined;
  editable: boolean;
  actions: ChangeActions;
}

export function DecisionButtons({ stop, decision, editable, actions }: DecisionButtonsProps): ReactElement {
  const toggle = (label: string, value: Decision): ReactElement => (
    <Button
      small
      variant="quiet"
      icon={value === 'accept' ? Check : X}
      data-tone={value === 'accept' ? 'success' : 'danger'}
      aria-pressed={decision === value}
      onClick={() => actions.decide(stop, value)}
    >
      {label}
    </Button>
  );
  return (
    <div className="decision-buttons">
      {decision && toggle('Accept', 'accept')}
      {editable && (
        <Button small variant="quiet" icon={Pencil} onClick={() => actions.openEditor(stop)}>
          Edit
        </Button>
      )}
      {decision && toggle('Skip', 'reject')}
    </div>
  );
}
