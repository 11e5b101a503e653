import { Bot, CircleHelp, Crown, ShieldCheck } from 'lucide-react';
import type { ReactElement } from 'react';
import type { ListedPeer } from '../../../shared/schemas/browse.ts';
import type { Alias, Peer } from '../../../shared/schemas/rows.ts';
import { Badge } from '../controls/badge.tsx';
import { DamagedBadge } from '../memory/row-badges.tsx';

export const PEER_KINDS: Record<Peer['kind'], string> = {
  human: 'Person',
  ai: 'Agent',
  group: 'Group',
  system: 'System',
};

export function PeerBadges({ peer }: { peer: ListedPeer }): ReactElement {
  return (
    <>
      {peer.kind !== 'human' && <Badge icon={peer.kind === 'ai' ? Bot : undefined}>{PEER_KINDS[peer.kind]}</Badge>}
      {peer.owner && (
        <Badge tone="accent" icon={Crown}>
          Owner
        </Badge>
      )}
      {peer.unverified && <UnverifiedBadge />}
      {peer.damaged && <DamagedBadge />}
    </>
  );
}

export function AliasBadge({ alias }: { alias: Alias }): ReactElement {
  return alias.verified ? <Badge icon={ShieldCheck}>Verified</Badge> : <UnverifiedBadge />;
}

function UnverifiedBadge(): ReactElement {
  return (
    <Badge tone="warning" icon={CircleHelp}>
      Unverified
    </Badge>
  );
}
