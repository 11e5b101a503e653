import { useQuery } from '@tanstack/react-query';
import { Link } from '@tanstack/react-router';
import { type ReactElement, useState } from 'react';
import type { ListedFact } from '../../../shared/schemas/browse.ts';
import {
  circlesOf,
  FOR_GROUPS,
  GLOBAL,
  isRepoShare,
  type ShareEdit,
  type Sharing,
  shareOf,
} from '../../../shared/schemas/sharing.ts';
import { plural } from '../../../shared/text/text.ts';
import { call } from '../../api/client.ts';
import { routeQuery } from '../../api/queries.ts';
import { Checkbox, Checkboxes } from '../../ui/controls/field.tsx';
import { FormDialog } from '../../ui/layout/form-dialog.tsx';
import { Awaited } from '../../ui/layout/states.tsx';
import { asChoice } from '../../ui/memory/shares.tsx';
import { useEdit } from '../../ui/memory/use-edit.ts';
import { useAsShown } from '../../ui/use-as-shown.ts';

const GROUPS: { legend: string; holds: (share: string) => boolean; note?: string }[] = [
  { legend: 'Agents', holds: (share) => share === GLOBAL || share.startsWith('agent:') },
  { legend: 'Teams and projects', holds: (share) => /^(team|project):/.test(share) },
  {
    legend: 'Repositories',
    holds: isRepoShare,
    note: 'A note for a repository is told only while working there, even to its own agent.',
  },
  {
    legend: 'Group chats',
    holds: (share) => share === FOR_GROUPS,
    note: 'An agent that can read it may then repeat it to anyone in a group chat, or to an unknown account.',
  },
];

function membersByShare(teams: Sharing['teams']): Record<string, string[]> {
  return Object.fromEntries(teams.flatMap(circlesOf).map(({ share, members }) => [share, members]));
}

interface ShareDialogProps {
  facts: Pick<ListedFact, 'id' | 'content' | 'observer_peer_id' | 'shares'>[];
  onClose: () => void;
}

/** Who can read one fact or many. A share that only some of them have stays as it is unless its box is changed. */
export function ShareDialog({ facts: live, onClose }: ShareDialogProps): ReactElement {
  const query = useQuery(routeQuery('sharing', {}));
  const [chosen, setChosen] = useState<Record<string, boolean>>({});
  const edit = useEdit(
    (body: ShareEdit) => call('shareFacts', { body }),
    ({ ids }) => `Changed who can read ${plural(ids.length, 'fact')}`,
  );
  const facts = useAsShown(live, edit.error);
  const sharing = useAsShown(query.isFetchedAfterMount ? query.data : undefined, edit.error);
  const members = membersByShare(sharing?.teams ?? []);
  const seen = { facts: Object.fromEntries(facts.map(({ id, content }) => [id, content])), members };

  const held = facts.flatMap(({ shares }) => shares);
  const holders = (share: string): number => held.filter((other) => other.share === share).length;
  const grant = Object.keys(chosen).filter((share) => chosen[share] && holders(share) < facts.length);
  const revoke = Object.keys(chosen).filter((share) => !chosen[share] && holders(share) > 0);
  const isObserver = (share: string): boolean =>
    facts.every(({ observer_peer_id }) => shareOf('agent', observer_peer_id) === share);

  const box = ([share, label]: [string, string]): ReactElement => (
    <Checkbox
      key={share}
      label={share === FOR_GROUPS ? 'Fit for group chats' : asChoice(label)}
      checked={chosen[share] ?? holders(share) === facts.length}
      ref={(input) => {
        if (input) input.indeterminate = !(share in chosen) && holders(share) > 0 && holders(share) < facts.length;
      }}
      onChange={(event) => setChosen({ ...chosen, [share]: event.target.checked })}
    />
  );

  return (
    <FormDialog
      title={`Who can read ${facts.length === 1 ? 'this fact' : plural(facts.length, 'fact')}`}
      action="Save"
      edit={edit}
      input={grant.length + revoke.length > 0 ? { ids: facts.map(({ id }) => id), grant, revoke, seen } : null}
      onClose={onClose}
    >
      <p className="muted">
        With nothing ticked, only the agent that learned a fact reads it. The messages behind it are never shared. Teams
        are made in{' '}
        <Link to="/settings" search={{ section: 'sharing' }}>
          Settings
        </Link>
        .
      </p>
      <Awaited label="the agents and teams" query={{ data: sharing, error: query.error, refetch: query.refetch }}>
        {({ shares }) => {
          // A share may outlive what it names, and must still be revocable.
          const offered = [...shares.filter(({ share }) => !isObserver(share)), ...held];
          const labels = [...new Map(offered.map(({ share, label }) => [share, label]))];
          return GROUPS.filter(({ holds }) => labels.some(([share]) => holds(share))).map(({ legend, holds, note }) => (
            <Checkboxes key={legend} legend={legend}>
              {labels.filter(([share]) => holds(share)).map(box)}
              {note && <p className="panel-note">{note}</p>}
            </Checkboxes>
          ));
        }}
      </Awaited>
    </FormDialog>
  );
}
