import { getRouteApi, Link } from '@tanstack/react-router';
import type { ReactElement, ReactNode } from 'react';
import { useLanding } from '../../ui/use-landing.ts';

const route = getRouteApi('/settings');

const GROUPS = [
  { id: 'approval', title: 'Approval' },
  { id: 'recall', title: 'Recall' },
  { id: 'sharing', title: 'Sharing' },
  { id: 'agents', title: 'Connection' },
  { id: 'phone', title: 'Phone' },
  { id: 'data', title: 'Data' },
] as const;

type GroupId = (typeof GROUPS)[number]['id'];

export function GroupLinks(): ReactElement {
  return (
    <div className="settings-links row">
      {GROUPS.map(({ id, title }) => (
        <Link
          key={id}
          to="/settings"
          search={(old) => ({ ...old, section: id })}
          replace
          // The address does not change when the same link is followed twice.
          onClick={() => document.getElementById(`settings-${id}`)?.scrollIntoView()}
        >
          {title}
        </Link>
      ))}
    </div>
  );
}

/** Panels on one subject, under a heading that a link can lead to. */
export function Group({ id, children }: { id: GroupId; children: ReactNode }): ReactElement {
  const element = useLanding(route.useSearch().section === id);
  return (
    <div id={`settings-${id}`} className="settings-group stack" ref={element} tabIndex={-1}>
      <h2>{GROUPS.find((group) => group.id === id)?.title}</h2>
      {children}
    </div>
  );
}
