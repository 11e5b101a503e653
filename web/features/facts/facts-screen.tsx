import { useQuery } from '@tanstack/react-query';
import { getRouteApi, Link } from '@tanstack/react-router';
import { Lightbulb, Plus, SearchX } from 'lucide-react';
import { type ReactElement, useCallback } from 'react';
import type { ListedFact } from '../../../shared/schemas/browse.ts';
import type { Page } from '../../../shared/schemas/paging.ts';
import type { Ranking } from '../../../shared/schemas/ranking.ts';
import { plural, shorten } from '../../../shared/text/text.ts';
import { call } from '../../api/client.ts';
import { usePages } from '../../api/pages.ts';
import { usePeerName } from '../../api/peer-names.ts';
import { routeQuery } from '../../api/queries.ts';
import { useCanWrite, useStatus } from '../../api/status.ts';
import { useSettledQuery } from '../../api/use-settled-query.ts';
import { useCommands } from '../../ui/commands.ts';
import { Badge } from '../../ui/controls/badge.tsx';
import { Button } from '../../ui/controls/button.tsx';
import { matchCount, SearchNotices } from '../../ui/controls/filters.tsx';
import { RelativeTime } from '../../ui/controls/relative-time.tsx';
import { UserText } from '../../ui/controls/user-text.tsx';
import { useUndoKey } from '../../ui/last-act.ts';
import { ListCount, PagedList } from '../../ui/layout/paged-list.tsx';
import { ListRowText, SplitView } from '../../ui/layout/split-view.tsx';
import { Awaited, EmptyState } from '../../ui/layout/states.tsx';
import { ImportOffer } from '../../ui/memory/import-offer.tsx';
import { DamagedBadge } from '../../ui/memory/row-badges.tsx';
import { SharedBadge } from '../../ui/memory/shares.tsx';
import { WhyHint } from '../../ui/memory/why-ranked.tsx';
import { useEditor } from '../../ui/typed.ts';
import { periodLabel } from '../../ui/validity/dates.ts';
import { PinnedBadge, StandingBadges } from '../../ui/validity/period-badges.tsx';
import { AddFact } from './add-fact.tsx';
import { FactFilters } from './fact-filters.tsx';
import { FactView, type FactViewProps } from './fact-view.tsx';
import type { FactsSearch } from './search.ts';
import { SelectionBar } from './selection-bar.tsx';
import { useSelection } from './use-selection.ts';
import './facts-screen.css';

const route = getRouteApi('/facts/{-$id}');
const PAGE_SIZE = 100;
const ROW_LENGTH = 300;

type FoundFact = ListedFact & { ranking?: Ranking };

async function readFacts(search: FactsSearch, cursor: string | undefined): Promise<Page<FoundFact>> {
  const { q, sort, order, phase, ...filter } = search;
  // The dates of a retracted fact may run on, but it does not hold.
  const status = search.status ?? (phase === 'holds' ? 'active' : ('all' as const));
  const query = { ...filter, status, phase, cursor, limit: PAGE_SIZE };
  if (!q?.trim()) return call('listFacts', { query: { ...query, sort, order } });
  const found = await call('search', { query: { ...query, q } });
  return { ...found, items: found.items.filter((hit) => 'status' in hit).map((hit) => ({ ...hit, ranking: hit })) };
}

export function FactsScreen(): ReactElement {
  const { id } = route.useParams();
  const search = route.useSearch();
  const navigate = route.useNavigate();
  const canWrite = useCanWrite();
  const asked = { ...search, q: useSettledQuery(search.q) };
  const facts = usePages(['facts', asked], (cursor) => readFacts(asked, cursor), asked.q !== search.q);
  const current = (!facts.outdated && facts.data) || [];
  const selection = useSelection(current);
  const adding = useEditor('new fact');
  useUndoKey();
  useCommands({
    addFact: adding.open,
    select: id !== undefined && (() => selection.toggle(id)),
    selectAll: selection.toggleAll,
  });

  const open = useCallback(
    (next: string | undefined, options?: { replace: boolean }) =>
      void navigate({ to: '/facts/{-$id}', params: { id: next }, search: true, ...options }),
    [navigate],
  );
  function setSearch(next: FactsSearch): void {
    selection.clear();
    void navigate({ to: '/facts/{-$id}', params: { id: undefined }, search: next, replace: true });
  }

  const row = (fact: FoundFact): ReactElement => (
    <div className="fact-row">
      {canWrite && (
        <input
          type="checkbox"
          aria-label={`Select: ${shorten(fact.content, 80)}`}
          checked={selection.has(fact.id)}
          onChange={({ nativeEvent }) =>
            selection.toggle(fact.id, nativeEvent instanceof MouseEvent && nativeEvent.shiftKey)
          }
        />
      )}
      <FactRow fact={fact} search={search} />
    </div>
  );

  return (
    <>
      <SplitView
        title="Facts"
        ids={current.map((fact) => fact.id)}
        selectedId={id}
        onSelect={open}
        actions={
          <>
            <ListCount>
              {facts.total !== undefined && (asked.q ? matchCount(facts.total) : plural(facts.total, 'fact'))}
            </ListCount>
            {canWrite && (
              <Button small icon={Plus} onClick={adding.open}>
                Add fact
              </Button>
            )}
          </>
        }
        list={
          <>
            <FactFilters search={search} onChange={setSearch} />
            <SearchNotices {...facts} />
            <PagedList label="Facts" pages={facts} selectedId={id}>
              {row}
            </PagedList>
            {selection.facts.length > 0 && <SelectionBar selection={selection} loaded={current.length} />}
          </>
        }
      >
        {id !== undefined && (
          <OpenFact
            key={id}
            id={id}
            ranking={current.find((fact) => fact.id === id)?.ranking}
            hasKeys={selection.facts.length === 0}
            onBack={() => open(undefined)}
          />
        )}
        {id === undefined && facts.data?.length === 0 && <NoFacts />}
      </SplitView>
      {adding.isOpen && <AddFact search={search} onAdded={open} editor={adding} />}
    </>
  );
}

function FactRow({ fact, search }: { fact: FoundFact; search: FactsSearch }): ReactElement {
  const peerName = usePeerName();
  // Beside the fact's own dates, a third is worth its room only if it explains the order.
  const { sort = 'changed' } = search;
  const timestamp = sort === 'last_used' ? fact.last_used_at : sort === 'changed' && fact.updated_at;
  const uses = fact.use_count > 0 && plural(fact.use_count, 'use');
  return (
    <Link className="list-row" to="/facts/{-$id}" params={{ id: fact.id }} search={search}>
      <ListRowText
        title={shorten(fact.content, ROW_LENGTH)}
        aside={timestamp && <RelativeTime timestamp={timestamp} />}
      >
        <UserText
          text={`${peerName(fact.subject_peer_id, fact.subject_name)} · ${peerName(fact.observer_peer_id, fact.observer_name)}`}
        />
        <span>{[periodLabel(fact), uses].filter(Boolean).join(' · ')}</span>
        <StandingBadges fact={fact} />
        {fact.pinned && <PinnedBadge />}
        <SharedBadge shares={fact.shares} />
        {fact.damaged && <DamagedBadge />}
        {fact.shortened && <Badge>Shortened</Badge>}
        {fact.ranking && <WhyHint ranking={fact.ranking} />}
      </ListRowText>
    </Link>
  );
}

function OpenFact({ id, ...rest }: { id: string } & Omit<FactViewProps, 'fact'>): ReactElement {
  return (
    <Awaited label="the fact" query={useQuery(routeQuery('fact', { params: { id } }))}>
      {(fact) => <FactView fact={fact} {...rest} />}
    </Awaited>
  );
}

function NoFacts(): ReactElement {
  return useStatus(({ counts }) => counts.facts > 0) ? (
    <EmptyState icon={SearchX} title="No fact matches">
      <p>Try other words, or clear the filters.</p>
    </EmptyState>
  ) : (
    <EmptyState icon={Lightbulb} title="No facts yet">
      <p>What your agent learns is listed here once it is applied in Review.</p>
      <ImportOffer />
    </EmptyState>
  );
}
