import { useQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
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
import { type FactsSearch, factsSearchSchema } from './search.ts';

const STATUS_OPTIONS = Object.entries(FACT_STATUSES).map(([id, { label }]) => ({ id, name: label }));

export function FactFilters({ search, onChange }: FiltersProps<FactsSearch>): ReactElement {
  const facets = useQuery(routeQuery('facets', {})).data;
  const peers = usePeerOptions();
  const bind = bindSearch(factsSearchSchema, search, onChange);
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
    </Filters>
  );
}
