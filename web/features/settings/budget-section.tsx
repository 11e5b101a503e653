import { Link } from '@tanstack/react-router';
import type { ReactElement } from 'react';
import { plural } from '../../../shared/text/text.ts';
import { Panel } from '../../ui/layout/panel.tsx';
import { NumberSetting } from './number-setting.tsx';

export function BudgetSection({ budget }: { budget: number }): ReactElement {
  return (
    <Panel title="Context budget" actions={<Link to="/context">See the effect</Link>}>
      <p className="panel-row muted">
        Roughly how much memory goes into each prompt. A larger budget recalls more, and costs more on every turn.
      </p>
      <NumberSetting
        setting="context.budget"
        value={budget}
        unit="Tokens"
        subject="The budget"
        describe={(tokens) => `The context budget is now ${plural(tokens, 'token')}`}
        readOnlyText={plural(budget, 'token')}
      />
    </Panel>
  );
}
