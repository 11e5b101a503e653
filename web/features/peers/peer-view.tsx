import { Link } from '@tanstack/react-router';
import type { ReactElement } from 'react';
import type { PeerDetail } from '../../../shared/schemas/browse.ts';
import { plural } from '../../../shared/text/text.ts';
import { useCanWrite } from '../../api/status.ts';
import { RelativeTime } from '../../ui/controls/relative-time.tsx';
import { UserText } from '../../ui/controls/user-text.tsx';
import { ScrollRegion } from '../../ui/layout/scroll-region.tsx';
import { DetailHeader } from '../../ui/layout/split-view.tsx';
import { DamagedNotice } from '../../ui/memory/row-badges.tsx';
import { PeerBadges } from '../../ui/peers/peer-badges.tsx';
import { PeerActions } from './peer-actions.tsx';
import { PeerAliases } from './peer-aliases.tsx';
import { PeerCards } from './peer-cards.tsx';
import { PeerFacts } from './peer-facts.tsx';
import { PeerSessions } from './peer-sessions.tsx';

interface PeerViewProps {
  peer: PeerDetail;
  /** Opens another peer, or with no id the list. */
  onOpen: (id: string | undefined) => void;
}

export function PeerView({ peer, onOpen }: PeerViewProps): ReactElement {
  const { id, last_seen_at, question_ids } = peer;
  const canWrite = useCanWrite();
  return (
    <section className="peer detail-pane" aria-label="Peer">
      <DetailHeader
        title={peer.display_name || id}
        badges={<PeerBadges peer={peer} />}
        onBack={() => onOpen(undefined)}
      >
        <p className="muted">
          <UserText text={id} /> · {plural(peer.message_count, 'message')}
          {last_seen_at && (
            <>
              {' · last seen '}
              <RelativeTime timestamp={last_seen_at} />
            </>
          )}
        </p>
        <p className="peer-links row">
          <Link to="/context" search={{ peer: id, observer: peer.observers[0]?.id }}>
            See the context
          </Link>
          <Link to="/history/{-$id}" params={{ id: undefined }} search={{ peer: id }}>
            See the history
          </Link>
          {question_ids.map((questionId, index) => (
            <Link key={questionId} to="/identity/{-$id}" params={{ id: questionId }}>
              Open question{question_ids.length > 1 && ` ${index + 1}`}
            </Link>
          ))}
        </p>
      </DetailHeader>
      <ScrollRegion label="What is stored" className="detail-body stack">
        {peer.damaged && <DamagedNotice damage={peer.damaged} />}
        <PeerAliases peer={peer} />
        <PeerCards peer={peer} />
        <PeerFacts peer={peer} />
        <PeerSessions peer={peer} />
      </ScrollRegion>
      {canWrite && <PeerActions peer={peer} onMerged={onOpen} />}
    </section>
  );
}
