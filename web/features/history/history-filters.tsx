import { useQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import { historyKindSchema } from '../../../shared/schemas/history.ts';
import { routeQuery } from '../../api/queries.ts';
import {
  bindSearch,
  Filters,
  type FiltersProps,
  OptionSelect,
  SearchField,
  SearchRow,
  usePeerOptions,
} from '../../ui/controls/filters.tsx';
import { ActivityChart } from './activity-chart.tsx';
import { KINDS } from './entry-badges.tsx';
import { type HistorySearch, historySearchSchema } from './search.ts';

const CHART_DAYS = 45;
const KIND_OPTIONS = historyKindSchema.options.map((id) => ({ id, name: KINDS[id].label }));
const UTC_OFFSET = -new Date().getTimezoneOffset();

export function HistoryFilters({ search, onChange }: FiltersProps<HistorySearch>): ReactElement {
  const activity = useQuery(routeQuery('activity', { query: { days: CHART_DAYS, utc_offset: UTC_OFFSET } })).data;
  const peers = usePeerOptions();
  const bind = bindSearch(historySearchSchema, search, onChange);

  return (
    <Filters>
      <ActivityChart days={activity?.days ?? []} selected={search.day} onSelect={bind('day').onChange} />
      <SearchRow values={[search.day, search.q, search.kind, search.actor, search.peer]} onClear={() => onChange({})}>
        <SearchField label="Search history" {...bind('q')} />
      </SearchRow>
      <div className="filter-selects">
        <OptionSelect label="Kind" none="Any kind" options={KIND_OPTIONS} {...bind('kind')} />
        <OptionSelect label="Actor" none="Any actor" options={activity?.actors} {...bind('actor')} />
        <OptionSelect label="Peer" none="Any peer" options={peers} {...bind('peer')} />
      </div>
    </Filters>
  );
}
