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
import { type SessionsSearch, sessionsSearchSchema } from './search.ts';

export function SessionFilters({ search, onChange }: FiltersProps<SessionsSearch>): ReactElement {
  const platforms = useQuery(routeQuery('facets', {})).data?.platforms;
  const peers = usePeerOptions();
  const bind = bindSearch(sessionsSearchSchema, search, onChange);
  return (
    <Filters>
      <SearchRow values={[search.q, search.peer, search.platform]} onClear={() => onChange({ in: search.in })}>
        <SearchField label={search.in ? 'Search messages' : 'Search session titles'} {...bind('q')} />
      </SearchRow>
      <div className="filter-selects">
        <OptionSelect label="Peer" none={search.in ? 'Any speaker' : 'Any peer'} options={peers} {...bind('peer')} />
        {!search.in && <OptionSelect label="Platform" none="Any platform" options={platforms} {...bind('platform')} />}
      </div>
    </Filters>
  );
}
