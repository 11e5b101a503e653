import { useQuery } from '@tanstack/react-query';
import { Link } from '@tanstack/react-router';
import type { ReactElement } from 'react';
import type { ListedSession } from '../../../shared/schemas/browse.ts';
import type { Peer } from '../../../shared/schemas/rows.ts';
import { formatNumber, plural, shorten } from '../../../shared/text/text.ts';
import { routeQuery } from '../../api/queries.ts';
import { Badge } from '../../ui/controls/badge.tsx';
import { RelativeTime } from '../../ui/controls/relative-time.tsx';
import { UserText } from '../../ui/controls/user-text.tsx';
import { Panel } from '../../ui/layout/panel.tsx';
import { Awaited } from '../../ui/layout/states.tsx';
import { SessionLink } from '../../ui/memory/links.tsx';
import { DamagedBadge } from '../../ui/memory/row-badges.tsx';

const LATEST = 5;
const TITLE_CHARACTERS = 200;

export function PeerSessions({ peer }: { peer: Peer }): ReactElement {
  const sessions = useQuery(routeQuery('listSessions', { query: { peer: peer.id, limit: LATEST } }));
  return (
    <Panel
      title="Sessions"
      aside={sessions.data && <Badge>{formatNumber(sessions.data.total)}</Badge>}
      actions={
        <Link to="/sessions/{-$id}" params={{ id: undefined }} search={{ peer: peer.id }}>
          All sessions
        </Link>
      }
    >
      <Awaited label="the sessions" query={sessions}>
        {({ items }) =>
          items.length === 0 ? (
            <p className="panel-row muted">This peer has taken part in no session.</p>
          ) : (
            <ul className="soft-links">
              {items.map((session) => (
                <SessionRow key={session.id} session={session} />
              ))}
            </ul>
          )
        }
      </Awaited>
    </Panel>
  );
}

function SessionRow({ session }: { session: ListedSession }): ReactElement {
  const { id, title, platform, message_count, last_message_at, created_at } = session;
  return (
    <li className="panel-row row">
      <SessionLink id={id}>
        <UserText text={shorten(title || id, TITLE_CHARACTERS)} />
      </SessionLink>
      {session.damaged && <DamagedBadge />}
      <span className="panel-note push">
        {platform && <UserText text={`${platform} · `} />}
        {plural(message_count, 'message')} · <RelativeTime timestamp={last_message_at ?? created_at} />
      </span>
    </li>
  );
}
