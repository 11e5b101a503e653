import type { ReactElement } from 'react';
import type { Settings } from '../../../shared/settings.ts';
import { useCanWrite } from '../../api/status.ts';
import { Badge } from '../../ui/badge.tsx';
import { Failure } from '../../ui/notice.tsx';
import { Panel } from '../../ui/panel.tsx';
import { RadioRows } from '../../ui/radio-rows.tsx';
import { useSetting } from './use-setting.ts';

type Policy = Settings['review.policy'];

const POLICIES: { id: Policy; name: string; detail: string }[] = [
  { id: 'strict', name: 'Strict', detail: 'Every write waits for you.' },
  {
    id: 'balanced',
    name: 'Balanced',
    detail:
      "The default. An agent's conclusions, new candidates, summaries and the removal of exact duplicates apply at once. You review whatever is flagged, and every promotion, retraction, card, alias, merge and widening of who is told.",
  },
  {
    id: 'auto',
    name: 'Auto',
    detail: 'Every valid write applies at once, unless it looks like a secret or imitates a prompt.',
  },
];

export function PolicySection({ policy }: { policy: Policy }): ReactElement {
  const canWrite = useCanWrite();
  const save = useSetting('review.policy', (value) => `The review policy is now ${value}`);
  return (
    <Panel title="Review policy" level={2}>
      <p className="panel-row muted">
        Which of an agent's writes wait in Review. Those that apply at once are listed in History, and can be undone.
      </p>
      {canWrite ? (
        <RadioRows
          label="Policy"
          options={POLICIES}
          selectedId={save.isPending ? save.variables : policy}
          onSelect={save.mutate}
        />
      ) : (
        POLICIES.map(({ id, name, detail }) => (
          <div key={id} className="panel-row">
            <p className="row">
              <strong>{name}</strong> {id === policy && <Badge tone="accent">In use</Badge>}
            </p>
            <p className="muted">{detail}</p>
          </div>
        ))
      )}
      {save.error && (
        <div className="panel-row">
          <Failure error={save.error} />
        </div>
      )}
    </Panel>
  );
}
