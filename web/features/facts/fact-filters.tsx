import { useQuery } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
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
import { FACT_STATUSES } from '../../ui/memory/row-badges.tsx';
import { DayFilter } from '../../ui/validity/day-filter.tsx';
import { type FactsSearch, factsSearchSchema } from './search.ts';

const STATUS_OPTIONS = Object.entries(FACT_STATUSES).map(([id, { label }]) => ({ id, name: label }));
const PHASES = [
  { id: 'holds', name: 'Holds now' },
  { id: 'ended', name: 'Ended' },
  { id: 'upcoming', name: 'Upcoming' },
];
const PINS = [
  { id: 'true', name: 'Pinned' },
  { id: 'false', name: 'Not pinned' },
];
const USES = [
  { id: 'true', name: 'Used' },
  { id: 'false', name: 'Never used' },
];
/** Each id is the address's `sort`, and then any `order`. */
const ORDERS = [
  { id: 'start', name: 'Latest start' },
  { id: 'start asc', name: 'Earliest start' },
  { id: 'end asc', name: 'Earliest end' },
  { id: 'uses', name: 'Most used' },
  { id: 'uses asc', name: 'Least used' },
  { id: 'last_used', name: 'Last used' },
  { id: 'pinned', name: 'Pinned first' },
];
const FOLDED = ['as_of', 'since', 'until', 'phase', 'pinned', 'used'] as const;

export function FactFilters({ search, onChange }: FiltersProps<FactsSearch>): ReactElement {
  const facets = useQuery(routeQuery('facets', {})).data;
  const peers = usePeerOptions();
  const bind = bindSearch(factsSearchSchema, search, onChange);
  const foldedCount = FOLDED.filter((name) => search[name]).length;
  const [startsOpen] = useState(foldedCount > 0);
  return (
    <Filters>
      <SearchRow values={Object.values(search)} onClear={() => onChange({})}>
        <SearchField label="Search facts" {...bind('q')} />
      </SearchRow>
      <div className="filter-selects">
        <OptionSelect label="Subject" none="About anyone" options={peers} {...bind('peer')} />
        <OptionSelect label="Observer" none="Known to anyone" options={peers} {...bind('observer')} />
      </div>
      <div className="filter-selects">
        <OptionSelect label="Status" none="Any status" options={STATUS_OPTIONS} {...bind('status')} />
        <OptionSelect label="Kind" none="Any kind" options={facets?.kinds} {...bind('kind')} />
        <OptionSelect label="Source" none="Any source" options={facets?.sources} {...bind('source')} />
      </div>
      <div className="time-filters">
        <details open={startsOpen}>
          <summary>Dates and more{foldedCount > 0 && <strong> ({foldedCount})</strong>}</summary>
          <div className="time-fields">
            <DayFilter label="As of" {...bind('as_of')} />
            <OptionSelect label="Today" showLabel none="Ended or not" options={PHASES} {...bind('phase')} />
            <DayFilter label="Started from" {...bind('since')} />
            <DayFilter label="Started by" {...bind('until')} />
            <OptionSelect label="Pin" none="Pinned or not" options={PINS} {...bind('pinned')} />
            <OptionSelect label="Use" none="Used or not" options={USES} {...bind('used')} />
          </div>
        </details>
        <div className="filter-selects">
          {search.q?.trim() ? (
            <span className="muted">Best match first</span>
          ) : (
            <OrderSelect search={search} onChange={onChange} />
          )}
        </div>
      </div>
    </Filters>
  );
}

function OrderSelect({ search, onChange }: FiltersProps<FactsSearch>): ReactElement {
  const chosen = `${search.sort ?? 'changed'}${search.order === 'asc' ? ' asc' : ''}`;
  return (
    <OptionSelect
      label="Sort"
      none="Last changed"
      options={ORDERS}
      value={chosen === 'changed' ? undefined : chosen}
      onChange={(id) => {
        const [sort, order] = id?.split(' ') ?? [];
        onChange(factsSearchSchema.parse({ ...search, sort, order }));
      }}
    />
  );
}
