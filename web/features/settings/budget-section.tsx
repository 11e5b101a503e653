import { Link } from '@tanstack/react-router';
import { type ReactElement, useState } from 'react';
import { settingsSchema } from '../../../shared/settings.ts';
import { formatNumber, plural } from '../../../shared/text.ts';
import { useCanWrite } from '../../api/status.ts';
import { Button } from '../../ui/button.tsx';
import { TextField } from '../../ui/field.tsx';
import { Failure } from '../../ui/notice.tsx';
import { Panel } from '../../ui/panel.tsx';
import { useSetting } from './use-setting.ts';

const budgetSchema = settingsSchema.shape['context.budget'].unwrap();
const RANGE = [budgetSchema.minValue, budgetSchema.maxValue].map((bound) => formatNumber(bound ?? 0)).join(' to ');

export function BudgetSection({ budget }: { budget: number }): ReactElement {
  const canWrite = useCanWrite();
  return (
    <Panel title="Context budget" level={2} actions={<Link to="/context">See the effect</Link>}>
      <p className="panel-row muted">
        Roughly how much memory goes into each prompt. A larger budget recalls more, and costs more on every turn.
      </p>
      {canWrite ? <BudgetForm budget={budget} /> : <p className="panel-row">{plural(budget, 'token')}</p>}
    </Panel>
  );
}

function BudgetForm({ budget }: { budget: number }): ReactElement {
  const [typed, setTyped] = useState<string | null>(null);
  const [refused, setRefused] = useState(false);
  const save = useSetting('context.budget', (value) => `The context budget is now ${plural(value, 'token')}`);
  const error = refused ? `The budget must be a whole number from ${RANGE}.` : save.error;
  return (
    <form
      className="panel-row stack"
      noValidate
      onSubmit={(event) => {
        event.preventDefault();
        const { data: tokens } = budgetSchema.safeParse(Number(typed));
        setRefused(tokens === undefined);
        if (tokens !== undefined) save.mutate(tokens, { onSuccess: () => setTyped(null) });
      }}
    >
      <div className="budget-field row">
        <TextField
          label={`Tokens, ${RANGE}`}
          type="number"
          aria-invalid={refused}
          value={typed ?? budget}
          onChange={(event) => setTyped(event.target.value)}
        />
        <Button type="submit" disabled={typed === null || save.isPending}>
          Save
        </Button>
      </div>
      {error && <Failure error={error} />}
    </form>
  );
}
