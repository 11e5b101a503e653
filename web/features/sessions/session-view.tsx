import type { ReactElement } from 'react';
import type { SessionDetail } from '../../../shared/schemas/browse.ts';
import type { Ranking } from '../../../shared/schemas/ranking.ts';
import { formatNumber, plural } from '../../../shared/text/text.ts';
import { Badge } from '../../ui/controls/badge.tsx';
import { RelativeTime } from '../../ui/controls/relative-time.tsx';
import { UserText } from '../../ui/controls/user-text.tsx';
import { NamedRow } from '../../ui/layout/named-row.tsx';
import { DetailHeader } from '../../ui/layout/split-view.tsx';
import { PeerLink } from '../../ui/memory/links.tsx';
import { DamagedNotice } from '../../ui/memory/row-badges.tsx';
import { WhyRanked } from '../../ui/memory/why-ranked.tsx';
import { MessageLink } from './message-link.tsx';
import { sessionTitle } from './session-list.ts';
import { Transcript } from './transcript.tsx';

export interface SessionViewProps {
  session: SessionDetail;
  messageId: number | undefined;
  /** Set when a search found that message. */
  ranking: Ranking | undefined;
  onBack: () => void;
}

export function SessionView({ session, messageId, ranking, onBack }: SessionViewProps): ReactElement {
  const { id, platform, participants, message_count, reflection, damaged } = session;
  const badge = platform && (
    <Badge>
      <UserText text={platform} />
    </Badge>
  );
  return (
    <section className="session" aria-label="Session">
      <DetailHeader title={sessionTitle(session)} badges={badge} onBack={onBack}>
        <p className="muted soft-links">
          {participants.map((peer, index) => (
            <span key={peer.id}>
              <PeerLink id={peer.id} name={peer.name} />
              {index < participants.length - 1 ? ', ' : ' · '}
            </span>
          ))}
          started <RelativeTime timestamp={session.created_at} /> · <UserText text={id} />
        </p>
        {reflection.map(({ observer_peer_id, observer_name, through_message_id, reflected_count, proposed_count }) => {
          const share = `${formatNumber(reflected_count)} of ${plural(message_count, 'message')}`;
          return (
            <p key={observer_peer_id} className="session-reflection row soft-links">
              <span className="meter" aria-hidden>
                <span style={{ width: `${(100 * reflected_count) / Math.max(1, message_count)}%` }} />
              </span>
              <span>
                <UserText text={observer_name} /> has reflected on{' '}
                {reflected_count > 0 ? <MessageLink id={through_message_id}>{share}</MessageLink> : share}
                {proposed_count > 0 && <span className="muted"> · {formatNumber(proposed_count)} more proposed</span>}
              </span>
            </p>
          );
        })}
        {ranking && (
          <dl className="named-rows">
            <NamedRow name="Found by">
              <WhyRanked ranking={ranking} />
            </NamedRow>
          </dl>
        )}
        {damaged && <DamagedNotice damage={damaged} />}
      </DetailHeader>
      <Transcript key={messageId} session={session} messageId={messageId} />
    </section>
  );
}
