import { Link } from '@tanstack/react-router';
import type { ReactElement, ReactNode } from 'react';
import type { Pair } from '../../../shared/schemas/rows.ts';
import { usePeerName } from '../../api/peer-names.ts';
import { UserText } from '../controls/user-text.tsx';

interface LinkProps {
  id: string;
  children: ReactNode;
}

export function PeerLink({ id, name }: { id: string; name: string }): ReactElement {
  const peerName = usePeerName();
  return (
    <Link to="/peers/{-$id}" params={{ id }}>
      <UserText text={peerName(id, name)} />
    </Link>
  );
}

export function FactLink({ id, children }: LinkProps): ReactElement {
  return (
    <Link to="/facts/{-$id}" params={{ id }}>
      {children}
    </Link>
  );
}

/** With `messageId`, the transcript opens at that message. */
export function SessionLink({ id, messageId, children }: LinkProps & { messageId?: number }): ReactElement {
  return (
    <Link to="/sessions/{-$id}" params={{ id }} search={{ message: messageId?.toString() }}>
      {children}
    </Link>
  );
}

/** "Subject, as known to Observer". */
export function PairLinks({
  pair,
  subject,
  observer,
}: {
  pair: Pair;
  subject: string;
  observer: string;
}): ReactElement {
  return (
    <>
      <PeerLink id={pair.subject_peer_id} name={subject} />, as known to{' '}
      <PeerLink id={pair.observer_peer_id} name={observer} />
    </>
  );
}
