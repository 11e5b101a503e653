import { useQuery } from '@tanstack/react-query';
import { getRouteApi, Link } from '@tanstack/react-router';
import { CheckCheck, HeartPulse, Hourglass } from 'lucide-react';
import { type ReactElement, useCallback, useEffect, useState } from 'react';
import { FINDING_KINDS, FINDING_NAMES } from '../../../shared/findings/kinds.ts';
import {
  describeFindings,
  describeScan,
  type Finding,
  HANDFUL,
  type Health,
} from '../../../shared/findings/schemas.ts';
import { capitalised, formatNumber, plural } from '../../../shared/text/text.ts';
import { call } from '../../api/client.ts';
import { usePages } from '../../api/pages.ts';
import { routeQuery } from '../../api/queries.ts';
import { useStatus } from '../../api/status.ts';
import { useCommands, useWithoutDraft } from '../../ui/commands.ts';
import { Badge } from '../../ui/controls/badge.tsx';
import { bindSearch, Filters, OptionSelect, usePeerOptions } from '../../ui/controls/filters.tsx';
import { Tabs } from '../../ui/controls/tabs.tsx';
import { FindingRow } from '../../ui/findings/finding-row.tsx';
import { currentIds, PagedList } from '../../ui/layout/paged-list.tsx';
import { SplitView } from '../../ui/layout/split-view.tsx';
import { EmptyState } from '../../ui/layout/states.tsx';
import { ImportOffer } from '../../ui/memory/import-offer.tsx';
import { useStillHere } from '../../ui/use-still-here.ts';
import { type Bulk, BulkRow, BulkView, bulksIn } from './bulk.tsx';
import { DecidedToday } from './decided-today.tsx';
import { OpenFinding } from './finding-view.tsx';
import { type HealthSearch, healthSearchSchema } from './search.ts';
import { TrendChart } from './trend-chart.tsx';
import './health-screen.css';

const route = getRouteApi('/health/{-$id}');

export function HealthScreen(): ReactElement {
  const { id } = route.useParams();
  const search = route.useSearch();
  const navigate = route.useNavigate();
  const { list, kind, peer } = search;
  useWithoutDraft();

  const today = useQuery(routeQuery('findingsToday', {}));
  const all = usePages(['findings', list, kind, peer], async (cursor) =>
    list ? call('listFindings', { query: { kind, peer, cursor } }) : { items: [], total: 0, next: null },
  );
  const health = today.data?.health;
  const bulks = health ? bulksIn(health) : [];
  const todays: (Finding | Bulk)[] | undefined = today.data && [...today.data.items, ...bulks];
  const shown = list ? all : { ...today, data: todays };
  const ids = list ? currentIds(all) : (todays ?? []).map((item) => item.id);

  const select = useCallback(
    (next: string | undefined, options?: { replace: boolean }) =>
      void navigate({ to: '/health/{-$id}', params: { id: next }, search: true, ...options }),
    [navigate],
  );
  const show = (next: HealthSearch): void =>
    void navigate({ to: '/health/{-$id}', params: { id: undefined }, search: next });
  useCommands({ nextTab: () => show(list ? {} : { list: 'all' }) });

  const [isMoving, setMoving] = useState(false);
  const isStillHere = useStillHere();
  async function moveOn(): Promise<void> {
    const later = ids.slice(ids.indexOf(id ?? '') + 1);
    setMoving(true);
    // A fix may settle other findings too, so the next is one that is still there.
    const left = await (list
      ? all.refetch()
      : today.refetch().then(({ data }) => data && [...data.items, ...bulksIn(data.health)]));
    const stays = (one: string): boolean => one !== id && Boolean(left?.some((item) => item.id === one));
    if (isStillHere()) select(later.find(stays) ?? left?.find((item) => item.id !== id)?.id, { replace: true });
    setMoving(false);
  }

  const rows = (
    <PagedList<Finding | Bulk> label="Findings" pages={shown} selectedId={id}>
      {(item) => ('message' in item ? <FindingRow finding={item} /> : <BulkRow bulk={item} />)}
    </PagedList>
  );
  const count = (value: number | undefined): ReactElement | false =>
    value !== undefined && <Badge>{formatNumber(value)}</Badge>;
  const bulk = FINDING_KINDS.find((one) => id === `safe-${one}`);
  // Its row outlasts a large fix until the scan has caught up, and another tab may have mended it.
  const isBulkDone = bulk && health?.safe[bulk] === 0 && !health.scanning && !today.isFetching && !isMoving;
  useEffect(() => {
    if (isBulkDone) select(undefined, { replace: true });
  }, [isBulkDone, select]);
  const moves = { isMoving, onDecided: moveOn, onUndone: () => select(id), onBack: () => select(undefined) };

  return (
    <SplitView
      title="Health"
      ids={ids}
      selectedId={id}
      onSelect={select}
      list={
        <>
          <TrendChart />
          <Tabs
            label="Findings"
            selected={list ?? 'today'}
            onSelect={(tab) => show(tab === 'all' ? { list: tab } : {})}
            tabs={[
              { id: 'today', label: <>Today {count(todays?.length)}</>, panel: rows },
              {
                id: 'all',
                label: <>All {count(health?.total)}</>,
                panel: (
                  <>
                    <FindingFilters search={search} health={health} onChange={show} />
                    {rows}
                  </>
                ),
              },
            ]}
          />
        </>
      }
      queueActions={<DecidedToday decided={today.data?.decided ?? []} onUndone={moves.onBack} />}
    >
      {id === undefined && health && shown.data?.length === 0 && (
        <NoFindings health={health} isFiltered={Boolean(list)} />
      )}
      {id !== undefined &&
        (bulk ? <BulkView key={id} kind={bulk} {...moves} /> : <OpenFinding key={id} id={id} {...moves} />)}
      <ReadAhead id={ids[ids.indexOf(id ?? '') + 1]} />
    </SplitView>
  );
}

/** Keeps the next finding loaded, so that it takes keys the moment it opens. */
function ReadAhead({ id = '' }: { id: string | undefined }): null {
  useQuery({ ...routeQuery('finding', { params: { id } }), enabled: id.startsWith('finding') });
  return null;
}

function FindingFilters(props: {
  search: HealthSearch;
  health: Health | undefined;
  onChange: (search: HealthSearch) => void;
}): ReactElement {
  const bind = bindSearch(healthSearchSchema, props.search, props.onChange);
  const kinds = FINDING_KINDS.map((id) => ({
    id,
    name: `${capitalised(FINDING_NAMES[id][1])} (${formatNumber(props.health?.by_kind[id] ?? 0)})`,
  }));
  return (
    <Filters>
      <div className="filter-selects">
        <OptionSelect label="Kind" none="Any kind" options={kinds} {...bind('kind')} />
        <OptionSelect label="About" none="Anyone" options={usePeerOptions()} {...bind('peer')} />
      </div>
    </Filters>
  );
}

function RulesOnly(): ReactElement | null {
  const { data } = useQuery(routeQuery('settings', {}));
  if (!data || data.embedded) return null;
  return (
    <p>
      Only rules have looked, and they miss most facts that disagree in other words.{' '}
      <Link to="/settings" search={{ section: 'recall' }}>
        Turn on search by meaning
      </Link>
      , or{' '}
      <Link to="/facts/{-$id}" params={{ id: undefined }}>
        read through the facts
      </Link>
      .
    </p>
  );
}

function NoFindings({ health, isFiltered }: { health: Health; isFiltered: boolean }): ReactElement {
  const hasFacts = useStatus(({ counts }) => counts.facts > 0);
  if (health.total === 0 && health.scanning) {
    return (
      <EmptyState icon={Hourglass} title="Nothing found so far">
        <p>{describeScan(health)}.</p>
      </EmptyState>
    );
  }
  if (health.total === 0) {
    return (
      <EmptyState icon={HeartPulse} title={hasFacts ? 'Nothing found' : 'No facts to examine'}>
        <p>Duplicates, conflicts, stale dates and secrets in stored memory appear here.</p>
        {hasFacts && <RulesOnly />}
        <ImportOffer />
      </EmptyState>
    );
  }
  if (isFiltered) return <EmptyState icon={HeartPulse} title="No such findings" />;
  return (
    <EmptyState icon={CheckCheck} title="Today’s list is clear">
      <p>
        Up to {HANDFUL} more come tomorrow. Still open: {describeFindings(health)}.
      </p>
      <Link to="/health/{-$id}" params={{ id: undefined }} search={{ list: 'all' }}>
        See all {plural(health.total, 'finding')}
      </Link>
    </EmptyState>
  );
}
