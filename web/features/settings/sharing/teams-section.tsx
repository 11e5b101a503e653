import { Plus, Trash2 } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { Sharing } from '../../../../shared/schemas/sharing.ts';
import { plural } from '../../../../shared/text/text.ts';
import { useCanWrite } from '../../../api/status.ts';
import { Button, IconButton } from '../../../ui/controls/button.tsx';
import { Panel } from '../../../ui/layout/panel.tsx';
import { inWords } from '../../../ui/memory/shares.tsx';
import { ItemRow } from '../item-row.tsx';
import { type Circle, CreateDialog, DeleteDialog, MembersDialog, nameOf, type Team } from './team-dialogs.tsx';

type Open = { dialog: 'create'; team?: Team } | { dialog: 'members' | 'delete'; circle: Circle };

export function TeamsSection({ teams, agents }: Pick<Sharing, 'teams' | 'agents'>): ReactElement {
  const canWrite = useCanWrite();
  const [open, setOpen] = useState<Open | null>(null);
  const close = (): void => setOpen(null);

  /** The circle as it is now, or as it was if it has been deleted. */
  function latest(opened: Circle): Circle {
    const team = teams.find(({ id }) => id === opened.team.id);
    const project = team?.projects.find(({ id }) => id === opened.project?.id);
    return team && (project || !opened.project) ? { team, project } : opened;
  }

  function row(circle: Circle): ReactElement {
    const { team, project } = circle;
    const { id, members, fact_count } = project ?? team;
    const names = members.map((member) => agents.find((agent) => agent.id === member)?.name ?? member);
    const detail = [project ? 'Project' : 'Team', inWords(names) || 'No members', plural(fact_count, 'shared fact')];
    return (
      <ItemRow key={nameOf(circle)} name={id} detail={detail.join(' · ')} nested={project !== undefined}>
        {canWrite && (
          <>
            {!project && (
              <Button small aria-label={`New project of ${id}`} onClick={() => setOpen({ dialog: 'create', team })}>
                New project…
              </Button>
            )}
            <Button
              small
              aria-label={`Members of ${nameOf(circle)}`}
              onClick={() => setOpen({ dialog: 'members', circle })}
            >
              Members…
            </Button>
            <IconButton
              label={`Delete ${nameOf(circle)}`}
              icon={Trash2}
              onClick={() => setOpen({ dialog: 'delete', circle })}
            />
          </>
        )}
      </ItemRow>
    );
  }

  return (
    <Panel
      title="Teams and projects"
      actions={
        canWrite && (
          <Button small icon={Plus} onClick={() => setOpen({ dialog: 'create' })}>
            New team
          </Button>
        )
      }
    >
      <p className="panel-row muted">
        A fact that is shared with a team is read by all its agents. A project is some of one team's agents.
        {teams.length === 0 && ' There are no teams yet.'}
      </p>
      <ul>{teams.flatMap((team) => [{ team }, ...team.projects.map((project) => ({ team, project }))]).map(row)}</ul>
      {open?.dialog === 'create' && <CreateDialog team={open.team} agents={agents} onClose={close} />}
      {open?.dialog === 'members' && <MembersDialog circle={latest(open.circle)} agents={agents} onClose={close} />}
      {open?.dialog === 'delete' && <DeleteDialog circle={latest(open.circle)} onClose={close} />}
    </Panel>
  );
}
