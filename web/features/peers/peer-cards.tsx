import { Link } from '@tanstack/react-router';
import { Pencil, Plus } from 'lucide-react';
import type { ReactElement } from 'react';
import { LIMITS } from '../../../shared/limits.ts';
import type { ListedCard, PeerDetail } from '../../../shared/schemas/browse.ts';
import { shorten } from '../../../shared/text/text.ts';
import { useCanWrite } from '../../api/status.ts';
import { Button } from '../../ui/controls/button.tsx';
import { RelativeTime } from '../../ui/controls/relative-time.tsx';
import { Bullets } from '../../ui/layout/notice.tsx';
import { Panel } from '../../ui/layout/panel.tsx';
import { DamagedNotice } from '../../ui/memory/row-badges.tsx';
import { useEditor } from '../../ui/typed.ts';
import { CardEditor } from './card-editor.tsx';

export function PeerCards({ peer }: { peer: PeerDetail }): ReactElement[] {
  const canWrite = useCanWrite();
  return peer.observers.flatMap((observer) => {
    const card = peer.cards.find(({ observer_peer_id }) => observer_peer_id === observer.id);
    return card || canWrite ? <CardView key={observer.id} peerId={peer.id} observer={observer} card={card} /> : [];
  });
}

interface CardViewProps {
  peerId: string;
  observer: PeerDetail['observers'][number];
  card: ListedCard | undefined;
}

function CardView({ peerId, observer, card }: CardViewProps): ReactElement {
  const canWrite = useCanWrite();
  const editor = useEditor(`card ${JSON.stringify([peerId, observer.id])}`);
  const pair = { peer: peerId, observer: observer.id };
  const items = card?.items ?? [];
  return (
    <Panel
      title={`Card kept by ${observer.name}`}
      aside={<span className="panel-note">{card ? <RelativeTime timestamp={card.updated_at} /> : 'None yet'}</span>}
      actions={
        <>
          <Link to="/context" search={pair}>
            Context
          </Link>
          {canWrite && !editor.isOpen && (
            <Button small variant="quiet" icon={card ? Pencil : Plus} onClick={editor.open}>
              {card ? 'Edit card' : 'Add card'}
            </Button>
          )}
        </>
      }
    >
      {editor.isOpen && <CardEditor pair={pair} items={items} editor={editor} />}
      {!editor.isOpen && card && (
        <div className="card-text panel-row stack">
          {card.damaged && <DamagedNotice damage={card.damaged} />}
          {items.length > 0 && <Bullets lines={items.map((line) => shorten(line, LIMITS.lineCharacters))} />}
          {items.length === 0 && !card.damaged && <p className="muted">This card has no lines.</p>}
        </div>
      )}
    </Panel>
  );
}
