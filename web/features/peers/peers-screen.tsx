import { useQuery } from '@tanstack/react-query';
import { getRouteApi, Link } from '@tanstack/react-router';
import { SearchX, Users } from 'lucide-react';
import { type ReactElement, useCallback } from 'react';
import type { ListedPeer } from '../../../shared/schemas/browse.ts';
import { plural } from '../../../shared/text/text.ts';
import { call } from '../../api/client.ts';
import { usePages } from '../../api/pages.ts';
import { usePeerName } from '../../api/peer-names.ts';
import { routeQuery } from '../../api/queries.ts';
import { RelativeTime } from '../../ui/controls/relative-time.tsx';
import { useUndoKey } from '../../ui/last-act.ts';
import { currentIds, ListCount, PagedList } from '../../ui/layout/paged-list.tsx';
import { ListRowText, SplitView } from '../../ui/layout/split-view.tsx';
import { Awaited, EmptyState } from '../../ui/layout/states.tsx';
import { ImportOffer } from '../../ui/memory/import-offer.tsx';
import { PeerBadges } from '../../ui/peers/peer-badges.tsx';
import { PeerFilters } from './peer-filters.tsx';
import { PeerView } from './peer-view.tsx';
import type { PeersSearch } from './search.ts';
import './peers-screen.css';

const route = getRouteApi('/peers/{-$id}');
const PAGE_SIZE = 100;

export function PeersScreen(): ReactElement {
  const { id } = route.useParams();
  const search = route.useSearch();
  const navigate = route.useNavigate();
  const { q, kind } = search;
  const filtered = Boolean(q || kind);
  const peers = usePages(['peers', q, kind], (cursor) =>
    call('listPeers', { query: { q, kind, limit: PAGE_SIZE, cursor } }),
  );
  useUndoKey();

  const select = useCallback(
    (next: string | undefined, options?: { replace: boolean }) =>
      void navigate({ to: '/peers/{-$id}', params: { id: next }, search: true, ...options }),
    [navigate],
  );
  const setSearch = (next: PeersSearch): void =>
    void navigate({ to: '/peers/{-$id}', params: { id: undefined }, search: next, replace: true });

  return (
    <SplitView
      title="Peers"
      ids={currentIds(peers)}
      selectedId={id}
      onSelect={select}
      actions={<ListCount>{peers.total !== undefined && plural(peers.total, 'peer')}</ListCount>}
      list={
        <>
          <PeerFilters search={search} onChange={setSearch} />
          <PagedList label="Peers" pages={peers} selectedId={id}>
            {(peer) => <PeerRow peer={peer} search={search} />}
          </PagedList>
        </>
      }
    >
      {id !== undefined && <OpenPeer key={id} id={id} onOpen={select} />}
      {id === undefined && peers.data?.length === 0 && <NoPeers filtered={filtered} />}
    </SplitView>
  );
}

function PeerRow({ peer, search }: { peer: ListedPeer; search: PeersSearch }): ReactElement {
  const peerName = usePeerName();
  return (
    <Link className="list-row" to="/peers/{-$id}" params={{ id: peer.id }} search={search}>
      <ListRowText
        title={peerName(peer.id, peer.display_name)}
        aside={peer.last_seen_at && <RelativeTime timestamp={peer.last_seen_at} />}
      >
        <span>
          {plural(peer.fact_count, 'fact')} · {plural(peer.message_count, 'message')}
        </span>
        <PeerBadges peer={peer} />
      </ListRowText>
    </Link>
  );
}

function OpenPeer({ id, onOpen }: { id: string; onOpen: (id: string | undefined) => void }): ReactElement {
  return (
    <Awaited label="the peer" query={useQuery(routeQuery('peer', { params: { id } }))}>
      {(peer) => <PeerView peer={peer} onOpen={onOpen} />}
    </Awaited>
  );
}

function NoPeers({ filtered }: { filtered: boolean }): ReactElement {
  return filtered ? (
    <EmptyState icon={SearchX} title="No peer matches">
      <p>Search by name, id or alias, or clear the filters.</p>
    </EmptyState>
  ) : (
    <EmptyState icon={Users} title="No peers yet">
      <p>People and agents appear here once an agent has written to this store.</p>
      <ImportOffer />
    </EmptyState>
  );
}
