import type { ReactElement } from 'react';
import {
  bindSearch,
  Filters,
  type FiltersProps,
  OptionSelect,
  SearchField,
  SearchRow,
} from '../../ui/controls/filters.tsx';
import { PEER_KINDS } from '../../ui/peers/peer-badges.tsx';
import { type PeersSearch, peersSearchSchema } from './search.ts';

const KIND_OPTIONS = Object.entries(PEER_KINDS).map(([id, name]) => ({ id, name }));

export function PeerFilters({ search, onChange }: FiltersProps<PeersSearch>): ReactElement {
  const bind = bindSearch(peersSearchSchema, search, onChange);
  return (
    <Filters>
      <SearchRow values={[search.q, search.kind]} onClear={() => onChange({})}>
        <SearchField label="Search peers" {...bind('q')} />
      </SearchRow>
      <div className="filter-selects">
        <OptionSelect label="Kind" none="Any kind" options={KIND_OPTIONS} {...bind('kind')} />
      </div>
    </Filters>
  );
}
