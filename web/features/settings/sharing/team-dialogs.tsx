import { type ReactElement, useState } from 'react';
import type { Sharing, TeamEdit } from '../../../../shared/sharing.ts';
import { plural, revealHidden } from '../../../../shared/text.ts';
import { call } from '../../../api/client.ts';
import { Checkbox, Checkboxes, TextField } from '../../../ui/field.tsx';
import { FormDialog } from '../../../ui/form-dialog.tsx';
import { Bullets } from '../../../ui/notice.tsx';
import { useEdit } from '../../../ui/use-edit.ts';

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

const editTeam = (body: Partial<TeamEdit> & { team: string }) => call('editTeam', { body });
const addressOf = ({ team, project }: Circle) => ({ team: team.id, project: project?.id });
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
      input={name ? { ...address, create: true, add } : null}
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
  circle,
  agents,
  onClose,
}: Closable & { circle: Circle; agents: Agents }): ReactElement {
  const { team, project } = circle;
  const { members: before, fact_count } = project ?? team;
  const [members, setMembers] = useState(before);
  const edit = useEdit(editTeam, () => `Changed the members of ${nameOf(circle)}`);
  const add = members.filter((id) => !before.includes(id));
  const remove = before.filter((id) => !members.includes(id));
  return (
    <FormDialog
      title={`Members of ${nameOf(circle)}`}
      action="Save"
      edit={edit}
      input={add.length + remove.length > 0 ? { ...addressOf(circle), add, remove } : null}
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

export function DeleteDialog({ circle, onClose }: Closable & { circle: Circle }): ReactElement {
  const { team, project } = circle;
  const edit = useEdit(editTeam, () => `Deleted ${nameOf(circle)}`);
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
      <Bullets lines={[revoked(project ?? team), ...projects]} />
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
