import { Link } from '@tanstack/react-router';
import type { ReactElement } from 'react';
import type { Profile } from '../../../shared/schemas/questions.ts';
import { formatNumber, shorten } from '../../../shared/text/text.ts';
import { usePeerName } from '../../api/peer-names.ts';
import { RelativeTime } from '../../ui/controls/relative-time.tsx';
import { UserText } from '../../ui/controls/user-text.tsx';
import { Panel } from '../../ui/layout/panel.tsx';
import { FactLink, SessionLink } from '../../ui/memory/links.tsx';
import { AliasBadge, PeerBadges } from '../../ui/peers/peer-badges.tsx';

const SAMPLE_CHARACTERS = 200;

/** One side of the comparison. */
export function ProfileView({ profile: { peer, aliases, card, messages, facts } }: { profile: Profile }): ReactElement {
  const peerName = usePeerName();
  return (
    <Panel
      title={peerName(peer.id, peer.display_name)}
      aside={<PeerBadges peer={peer} />}
      actions={
        <Link to="/peers/{-$id}" params={{ id: peer.id }}>
          Open the peer
        </Link>
      }
    >
      <Samples name="Aliases" total={aliases.length}>
        {aliases.map((alias) => (
          <li key={alias.alias} className="row">
            <code>
              <UserText text={alias.alias} />
            </code>
            <AliasBadge alias={alias} />
          </li>
        ))}
      </Samples>
      <Samples name="Card lines" total={card.total}>
        {card.lines.map((line) => (
          <li key={line} className="sample">
            <UserText text={shorten(line, SAMPLE_CHARACTERS)} />
          </li>
        ))}
      </Samples>
      <Samples name="Messages" total={peer.message_count}>
        {messages.map(({ id, session_id, content, created_at }) => (
          <li key={id} className="sample">
            <span className="sample-date panel-note">
              <RelativeTime timestamp={created_at} />
            </span>
            <SessionLink id={session_id} messageId={id}>
              <UserText text={shorten(content, SAMPLE_CHARACTERS).trim() || 'An empty message'} />
            </SessionLink>
          </li>
        ))}
      </Samples>
      <Samples name="Active facts" total={peer.fact_count}>
        {facts.map(({ id, content }) => (
          <li key={id} className="sample">
            <FactLink id={id}>
              <UserText text={shorten(content, SAMPLE_CHARACTERS)} />
            </FactLink>
          </li>
        ))}
      </Samples>
    </Panel>
  );
}

function Samples({ name, total, children }: { name: string; total: number; children: ReactElement[] }): ReactElement {
  return (
    <div className="samples panel-row soft-links">
      <h4 className="panel-note">
        {name} · {total === 0 ? 'none' : formatNumber(total)}
      </h4>
      {children.length > 0 && <ul>{children}</ul>}
    </div>
  );
}
