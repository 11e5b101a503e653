import { useQuery } from '@tanstack/react-query';
import { getRouteApi, Link } from '@tanstack/react-router';
import { MessagesSquare, SearchX } from 'lucide-react';
import { type ReactElement, useCallback } from 'react';
import { plural } from '../../../shared/text/text.ts';
import { usePages } from '../../api/pages.ts';
import { usePeerName } from '../../api/peer-names.ts';
import { routeQuery } from '../../api/queries.ts';
import { useStatus } from '../../api/status.ts';
import { useSettledQuery } from '../../api/use-settled-query.ts';
import { useCommands } from '../../ui/commands.ts';
import { Button } from '../../ui/controls/button.tsx';
import { matchCount, SearchNotices } from '../../ui/controls/filters.tsx';
import { RelativeTime } from '../../ui/controls/relative-time.tsx';
import { Tabs } from '../../ui/controls/tabs.tsx';
import { UserText } from '../../ui/controls/user-text.tsx';
import { currentIds, ListCount, PagedList } from '../../ui/layout/paged-list.tsx';
import { ListRowText, SplitView } from '../../ui/layout/split-view.tsx';
import { Awaited, EmptyState } from '../../ui/layout/states.tsx';
import { ImportOffer } from '../../ui/memory/import-offer.tsx';
import { DamagedBadge } from '../../ui/memory/row-badges.tsx';
import { WhyHint } from '../../ui/memory/why-ranked.tsx';
import type { SessionsSearch } from './search.ts';
import { SessionFilters } from './session-filters.tsx';
import { type ListedRow, readRows } from './session-list.ts';
import { SessionView, type SessionViewProps } from './session-view.tsx';
import './sessions-screen.css';

const route = getRouteApi('/sessions/{-$id}');

export function SessionsScreen(): ReactElement {
  const peerName = usePeerName();
  const { id } = route.useParams();
  const { message, ...search } = route.useSearch();
  const navigate = route.useNavigate();
  const tab = search.in ?? 'sessions';
  const asked = { ...search, q: useSettledQuery(search.q) };
  const rows = usePages(['sessions', asked], (cursor) => readRows(asked, cursor, peerName), asked.q !== search.q);
  const selectedId = id !== undefined && tab === 'messages' ? (message ?? id) : id;

  const listed = rows.data;
  const open = useCallback(
    (rowId: string | undefined, options?: { replace: boolean }) => {
      const row = listed?.find((each) => each.id === rowId);
      const params = { id: row?.sessionId };
      void navigate({
        to: '/sessions/{-$id}',
        params,
        search: (old) => ({ ...old, message: row?.messageId }),
        ...options,
      });
    },
    [navigate, listed],
  );
  const setSearch = (next: SessionsSearch): void =>
    void navigate({ to: '/sessions/{-$id}', params: { id: undefined }, search: next, replace: true });
  const showTab = (next: typeof tab): void =>
    setSearch({ q: search.q, peer: search.peer, in: next === 'messages' ? next : undefined });
  useCommands({ nextTab: () => showTab(tab === 'messages' ? 'sessions' : 'messages') });

  const count = (total: number): string => {
    if (tab === 'sessions') return plural(total, 'session');
    return search.q ? matchCount(total) : plural(total, 'message');
  };
  const label = tab === 'messages' ? 'Messages' : 'Sessions';
  const panel = (
    <>
      <SessionFilters search={search} onChange={setSearch} />
      <SearchNotices {...rows} />
      <PagedList label={label} pages={rows} selectedId={selectedId}>
        {(row) => <Row row={row} search={search} />}
      </PagedList>
    </>
  );

  return (
    <SplitView
      title="Sessions"
      ids={currentIds(rows)}
      selectedId={selectedId}
      onSelect={open}
      actions={<ListCount>{rows.total !== undefined && !rows.outdated && count(rows.total)}</ListCount>}
      list={
        <div className="session-lists">
          <Tabs
            label="What to list"
            selected={tab}
            onSelect={showTab}
            tabs={[
              { id: 'sessions', label: 'Sessions', panel },
              { id: 'messages', label: 'Messages', panel },
            ]}
          />
        </div>
      }
    >
      {id !== undefined && (
        <OpenSession
          key={id}
          id={id}
          messageId={message ? Number(message) : undefined}
          ranking={listed?.find((row) => row.id === selectedId)?.ranking}
          onBack={() => open(undefined)}
        />
      )}
      {id === undefined && listed?.length === 0 && (
        <NoRows
          noun={tab === 'messages' ? 'message' : 'session'}
          onMessages={tab === 'sessions' && search.q ? () => showTab('messages') : undefined}
        />
      )}
    </SplitView>
  );
}

function Row({ row, search }: { row: ListedRow; search: SessionsSearch }): ReactElement {
  return (
    <Link
      className="list-row"
      data-message={row.messageId !== undefined}
      to="/sessions/{-$id}"
      params={{ id: row.sessionId }}
      search={{ ...search, message: row.messageId }}
    >
      <ListRowText title={row.title} aside={<RelativeTime timestamp={row.timestamp} />}>
        <UserText text={row.detail} />
        {row.damaged && <DamagedBadge />}
        {row.ranking && <WhyHint ranking={row.ranking} />}
      </ListRowText>
    </Link>
  );
}

function OpenSession({ id, ...rest }: { id: string } & Omit<SessionViewProps, 'session'>): ReactElement {
  return (
    <Awaited label="the session" query={useQuery(routeQuery('session', { params: { id } }))}>
      {(session) => <SessionView session={session} {...rest} />}
    </Awaited>
  );
}

function NoRows({ noun, onMessages }: { noun: string; onMessages: (() => void) | undefined }): ReactElement {
  return useStatus(({ counts }) => counts.sessions > 0) ? (
    <EmptyState icon={SearchX} title={`No ${noun} matches`}>
      <p>Try other words, or clear the filters.</p>
      {onMessages && <Button onClick={onMessages}>Search the messages</Button>}
    </EmptyState>
  ) : (
    <EmptyState icon={MessagesSquare} title="No sessions yet">
      <p>Conversations appear here as an agent that uses this store records them.</p>
      <ImportOffer />
    </EmptyState>
  );
}
