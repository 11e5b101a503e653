import { useQuery } from '@tanstack/react-query';
import { getRouteApi, Link } from '@tanstack/react-router';
import { History, SearchX } from 'lucide-react';
import { type ReactElement, useCallback } from 'react';
import type { ListedEntry } from '../../../shared/schemas/history.ts';
import { plural } from '../../../shared/text/text.ts';
import { call } from '../../api/client.ts';
import { usePages } from '../../api/pages.ts';
import { routeQuery } from '../../api/queries.ts';
import { RelativeTime } from '../../ui/controls/relative-time.tsx';
import { UserText } from '../../ui/controls/user-text.tsx';
import { currentIds, ListCount, PagedList } from '../../ui/layout/paged-list.tsx';
import { ListRowText, SplitView } from '../../ui/layout/split-view.tsx';
import { Awaited, EmptyState } from '../../ui/layout/states.tsx';
import { ImportOffer } from '../../ui/memory/import-offer.tsx';
import { EntryBadges } from './entry-badges.tsx';
import { EntryView } from './entry-view.tsx';
import { HistoryFilters } from './history-filters.tsx';
import { dayLabel, spanOf } from './local-day.ts';
import type { HistorySearch } from './search.ts';
import './history-screen.css';

const route = getRouteApi('/history/{-$id}');

export function HistoryScreen(): ReactElement {
  const { id } = route.useParams();
  const search = route.useSearch();
  const navigate = route.useNavigate();
  const { day, q, kind, actor, peer } = search;
  const filtered = [day, q, kind, actor, peer].some(Boolean);
  const filter = { q, kind, actor, peer, rejections: 'true', ...(day && spanOf(day)) };
  const entries = usePages(['history', filter], (cursor) => call('listHistory', { query: { ...filter, cursor } }));

  const select = useCallback(
    (next: string | undefined, options?: { replace: boolean }) =>
      void navigate({ to: '/history/{-$id}', params: { id: next }, search: true, ...options }),
    [navigate],
  );
  const setSearch = (next: HistorySearch): void =>
    void navigate({ to: '/history/{-$id}', params: { id: undefined }, search: next, replace: true });

  return (
    <SplitView
      title="History"
      ids={currentIds(entries)}
      selectedId={id}
      onSelect={select}
      actions={
        <ListCount>
          {entries.total !== undefined && plural(entries.total, 'entry', 'entries')}
          {day && ` on ${dayLabel(day)}`}
        </ListCount>
      }
      list={
        <>
          <HistoryFilters search={search} onChange={setSearch} />
          <PagedList label="Entries" pages={entries} selectedId={id}>
            {(entry) => <EntryRow entry={entry} search={search} />}
          </PagedList>
        </>
      }
    >
      {id !== undefined && <OpenEntry key={id} id={id} onOpen={select} />}
      {id === undefined && entries.data?.length === 0 && <NoEntries filtered={filtered} />}
    </SplitView>
  );
}

function EntryRow({ entry, search }: { entry: ListedEntry; search: HistorySearch }): ReactElement {
  return (
    <Link className="list-row" to="/history/{-$id}" params={{ id: entry.id }} search={search}>
      <ListRowText title={entry.title} excerpt={entry.excerpt} aside={<RelativeTime timestamp={entry.created_at} />}>
        <UserText text={entry.author_name ?? entry.actor_name} />
        <EntryBadges entry={entry} />
      </ListRowText>
    </Link>
  );
}

function OpenEntry({ id, onOpen }: { id: string; onOpen: (id: string | undefined) => void }): ReactElement {
  return (
    <Awaited label="the entry" query={useQuery(routeQuery('historyEntry', { params: { id } }))}>
      {(entry) => <EntryView entry={entry} onOpen={onOpen} />}
    </Awaited>
  );
}

function NoEntries({ filtered }: { filtered: boolean }): ReactElement {
  return filtered ? (
    <EmptyState icon={SearchX} title="No entry matches">
      <p>Try other words, or clear the filters.</p>
    </EmptyState>
  ) : (
    <EmptyState icon={History} title="No history yet">
      <p>Every change that Memdesk applies is listed here with who made it and why, and can be undone.</p>
      <ImportOffer />
    </EmptyState>
  );
}
