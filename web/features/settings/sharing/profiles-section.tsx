import { useQuery } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import { type ProfileEdit, type Sharing, weightSchema } from '../../../../shared/schemas/sharing.ts';
import { call } from '../../../api/client.ts';
import { routeQuery } from '../../../api/queries.ts';
import { useCanWrite } from '../../../api/status.ts';
import { Button } from '../../../ui/controls/button.tsx';
import { UserText } from '../../../ui/controls/user-text.tsx';
import { FormDialog } from '../../../ui/layout/form-dialog.tsx';
import { Panel } from '../../../ui/layout/panel.tsx';
import { useEdit } from '../../../ui/memory/use-edit.ts';
import { useAsShown } from '../../../ui/use-as-shown.ts';
import { ItemRow } from '../item-row.tsx';

type Agent = Sharing['agents'][number];

function describeWeights({ weights }: Agent): string {
  const weighted = Object.entries(weights).map(([kind, weight]) => `${kind} ×${weight}`);
  return weighted.join(' · ') || 'Every kind counts the same';
}

export function ProfilesSection({ agents }: { agents: Agent[] }): ReactElement {
  const canWrite = useCanWrite();
  const [editing, setEditing] = useState<Agent | null>(null);
  return (
    <Panel title="Recall profiles">
      <p className="panel-row muted">
        The kinds of fact that each agent finds first. A profile orders results, and never grants access.
        {agents.length === 0 && ' An agent is listed once it has connected.'}
      </p>
      <ul>
        {agents.map((agent) => (
          <ItemRow key={agent.id} name={agent.name} detail={describeWeights(agent)}>
            {canWrite && (
              <Button small aria-label={`Adjust the profile of ${agent.name}`} onClick={() => setEditing(agent)}>
                Adjust…
              </Button>
            )}
          </ItemRow>
        ))}
      </ul>
      {editing && (
        <ProfileDialog agent={agents.find(({ id }) => id === editing.id) ?? editing} onClose={() => setEditing(null)} />
      )}
    </Panel>
  );
}

function ProfileDialog({ agent: live, onClose }: { agent: Agent; onClose: () => void }): ReactElement {
  const kindsInUse = useQuery(routeQuery('facets', {})).data?.kinds;
  const [moved, setMoved] = useState<Agent['weights']>({});
  const edit = useEdit(
    (body: ProfileEdit) => call('editProfile', { body }),
    () => `Changed the recall profile of ${live.name}`,
  );
  const agent = useAsShown(live, edit.error);
  const weights = new Map(Object.entries({ ...agent.weights, ...moved }));
  const kinds = [...new Set([...(kindsInUse ?? []), ...weights.keys()])].sort();
  return (
    <FormDialog
      title={`Recall profile of ${agent.name}`}
      action="Save"
      edit={edit}
      input={Object.keys(moved).length > 0 ? { agent: agent.id, weights: moved, seen: agent.weights } : null}
      onClose={onClose}
    >
      <p className="muted">
        A fact's score is multiplied by the weight of its kind, so ×1 changes nothing.
        {kindsInUse?.length === 0 && ' Kinds are listed once there are facts.'}
      </p>
      {kinds.map((kind) => (
        <label key={kind} className="weight">
          <UserText text={kind} />
          <input
            type="range"
            min={weightSchema.minValue ?? undefined}
            max={weightSchema.maxValue ?? undefined}
            step={0.25}
            value={weights.get(kind) ?? 1}
            onChange={(event) => setMoved({ ...moved, [kind]: event.target.valueAsNumber })}
          />
          <span aria-hidden>×{weights.get(kind) ?? 1}</span>
        </label>
      ))}
    </FormDialog>
  );
}
