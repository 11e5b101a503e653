import { useQuery } from '@tanstack/react-query';
import { type ReactElement, useRef, useState } from 'react';
import { historyKindSchema } from '../../../shared/history.ts';
import { revealHidden } from '../../../shared/text.ts';
import { routeQuery } from '../../api/queries.ts';
import { useCommands } from '../../ui/commands.ts';
import { Select, TextField } from '../../ui/field.tsx';
import { ActivityChart } from './activity-chart.tsx';
import { KINDS } from './entry-badges.tsx';
import { type HistorySearch, historySearchSchema } from './search.ts';

const CHART_DAYS = 45;
const UTC_OFFSET = -new Date().getTimezoneOffset();

interface HistoryFiltersProps {
  search: HistorySearch;
  onChange: (search: HistorySearch) => void;
}

export function HistoryFilters({ search, onChange }: HistoryFiltersProps): ReactElement {
  const activity = useQuery(routeQuery('activity', { query: { days: CHART_DAYS, utc_offset: UTC_OFFSET } })).data;
  const peers = useQuery(routeQuery('listPeers', { query: {} })).data?.items;
  const set = (name: keyof HistorySearch, value: string | undefined): void =>
    onChange(historySearchSchema.parse({ ...search, [name]: value || undefined }));

  // The address follows typing a moment later, so the field holds its own text while it has the focus.
  const [typed, setTyped] = useState<string | null>(null);
  const field = useRef<HTMLInputElement>(null);
  useCommands({ search: () => field.current?.select() });

  const select = (
    name: 'kind' | 'actor' | 'peer',
    label: string,
    options: { id: string; name: string }[] = [],
  ): ReactElement => (
    <Select label={label} hideLabel value={search[name] ?? ''} onChange={(event) => set(name, event.target.value)}>
      <option value="">Any {name}</option>
      {options.map((option) => (
        <option key={option.id} value={option.id}>
          {revealHidden(option.name)}
        </option>
      ))}
    </Select>
  );

  return (
    <div className="history-filters" role="search">
      <ActivityChart days={activity?.days ?? []} selected={search.day} onSelect={(day) => set('day', day)} />
      <TextField
        ref={field}
        type="search"
        label="Search history"
        hideLabel
        placeholder="Search history"
        value={typed ?? search.q ?? ''}
        onChange={(event) => {
          setTyped(event.target.value);
          set('q', event.target.value);
        }}
        onBlur={() => setTyped(null)}
        onKeyDown={(event) => ['Enter', 'Escape'].includes(event.key) && event.currentTarget.blur()}
      />
      <div className="history-selects">
        {select(
          'kind',
          'Kind',
          historyKindSchema.options.map((id) => ({ id, name: KINDS[id].label })),
        )}
        {select('actor', 'Actor', activity?.actors)}
        {select(
          'peer',
          'Peer',
          peers?.map(({ id, display_name }) => ({ id, name: display_name })),
        )}
      </div>
    </div>
  );
}
