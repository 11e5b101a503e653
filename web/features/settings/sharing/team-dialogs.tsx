import { useQuery } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import { circlesOf, type Sharing, shareOf, type TeamEdit } from '../../../../shared/schemas/sharing.ts';
import { plural, revealHidden } from '../../../../shared/text/text.ts';
import { call } from '../../../api/client.ts';
import { routeQuery } from '../../../api/queries.ts';
import { Checkbox, Checkboxes, TextField } from '../../../ui/controls/field.tsx';
import { FormDialog } from '../../../ui/layout/form-dialog.tsx';
import { Bullets } from '../../../ui/layout/notice.tsx';
import { useEdit } from '../../../ui/memory/use-edit.ts';
import { useAsShown } from '../../../ui/use-as-shown.ts';

export type Team = Sharing['teams'][number];
export type Project = Team['projects'][number];

/** A team, or one of its projects. */
export interface Circle {
  team: Team;
  project?: Project | undefined;
}

type Agents = Sharing['agents'];

interface Closable {
  onClose: () => void;
}

const ENDS_DEFAULT = 'New conclusions go to it by default, so the default share becomes private.';

const editTeam = (body: Partial<TeamEdit> & { team: string }) => call('editTeam', { body });
const addressOf = ({ team, project }: Circle) => ({ team: team.id, project: project?.id, seen: team });
/** An agent that is merged away loses its box, and with it its tick. */
const isListed = (id: string, agents: Agents): boolean => agents.some((agent) => agent.id === id);
const membersOf = (team: Team, agents: Agents): Agents => agents.filter(({ id }) => team.members.includes(id));

export function nameOf({ team, project }: Circle): string {
  return project ? `the project ${project.id}` : `the team ${team.id}`;
}

/** Makes a project of `team`, or without one a team. */
export function CreateDialog({ team, agents, onClose }: Closable & { team?: Team; agents: Agents }): ReactElement {
  const [typed, setTyped] = useState('');
  const [add, setAdd] = useState<string[]>([]);
  const name = typed.trim();
  const edit = useEdit(editTeam, () => `Created the ${team ? 'project' : 'team'} ${name}`);
  const address = team ? { team: team.id, project: name } : { team: name };
  return (
    <FormDialog
      title={team ? `New project of ${team.id}` : 'New team'}
      action="Create"
      edit={edit}
      input={name ? { ...address, create: true, add: add.filter((id) => isListed(id, agents)), seen: null } : null}
      onClose={onClose}
    >
      <TextField
        label="Name, without spaces"
        autoFocus
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
      />
      <MemberBoxes agents={team ? membersOf(team, agents) : agents} members={add} onChange={setAdd} />
    </FormDialog>
  );
}

export function MembersDialog({
  circle: live,
  agents,
  onClose,
}: Closable & { circle: Circle; agents: Agents }): ReactElement {
  const edit = useEdit(editTeam, () => `Changed the members of ${nameOf(live)}`);
  const circle = useAsShown(live, edit.error);
  const { team, project } = circle;
  const { members: before, fact_count } = project ?? team;
  const [{ add, remove }, setChanges] = useState<Pick<TeamEdit, 'add' | 'remove'>>({ add: [], remove: [] });
  const members = [...new Set([...before, ...add])].filter((id) => !remove.includes(id));
  const setMembers = (ticked: string[]): void =>
    setChanges({
      add: ticked.filter((id) => !before.includes(id)),
      remove: before.filter((id) => !ticked.includes(id)),
    });
  return (
    <FormDialog
      title={`Members of ${nameOf(circle)}`}
      action="Save"
      edit={edit}
      input={
        add.length + remove.length > 0
          ? { ...addressOf(circle), add: add.filter((id) => isListed(id, agents)), remove }
          : null
      }
      onClose={onClose}
    >
      <p className="muted">
        Members can read what is shared with it, which is now {plural(fact_count, 'fact')}.{' '}
        {project ? "Only the team's members can join." : 'An agent that leaves the team also leaves its projects.'}
      </p>
      <MemberBoxes agents={project ? membersOf(team, agents) : agents} members={members} onChange={setMembers} />
    </FormDialog>
  );
}

export function DeleteDialog({ circle: live, onClose }: Closable & { circle: Circle }): ReactElement {
  const defaultShare = useQuery(routeQuery('settings', {})).data?.settings.share_default;
  const going = live.project ? [shareOf('project', live.project.id)] : circlesOf(live.team).map(({ share }) => share);
  const endsDefault = going.some((share) => share === defaultShare);
  const edit = useEdit(editTeam, (_edit, { notes }) => [`Deleted ${nameOf(live)}`, ...notes].join('. '));
  const circle = useAsShown(live, edit.error);
  const { team, project } = circle;
  const revoked = ({ fact_count }: Project): string => `Revokes its share of ${plural(fact_count, 'fact')}.`;
  const projects = project ? [] : team.projects.map((each) => `Deletes the project ${each.id}. ${revoked(each)}`);
  return (
    <FormDialog
      title={`Delete ${nameOf(circle)}`}
      action="Delete"
      danger
      edit={edit}
      input={{ ...addressOf(circle), delete: true }}
      onClose={onClose}
    >
      <Bullets lines={[revoked(project ?? team), ...projects, ...(endsDefault ? [ENDS_DEFAULT] : [])]} />
      <p className="muted">The facts stay with the agents that learned them, and this can be undone.</p>
    </FormDialog>
  );
}

interface MemberBoxesProps {
  agents: Agents;
  members: string[];
  onChange: (members: string[]) => void;
}

function MemberBoxes({ agents, members, onChange }: MemberBoxesProps): ReactElement {
  return (
    <Checkboxes legend="Members">
      {agents.length === 0 && <p className="muted">There is no agent to add yet.</p>}
      {agents.map(({ id, name }) => (
        <Checkbox
          key={id}
          label={revealHidden(name)}
          checked={members.includes(id)}
          onChange={({ target }) =>
            onChange(target.checked ? [...members, id] : members.filter((other) => other !== id))
          }
        />
      ))}
    </Checkboxes>
  );
}
