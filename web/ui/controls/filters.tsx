import { useQuery } from '@tanstack/react-query';
import { type ReactElement, type ReactNode, useRef, useState } from 'react';
import { LIMITS } from '../../../shared/limits.ts';
import type { SearchReply } from '../../../shared/schemas/browse.ts';
import { plural, revealHidden, shorten } from '../../../shared/text/text.ts';
import { usePeerName } from '../../api/peer-names.ts';
import { routeQuery } from '../../api/queries.ts';
import { useCommands } from '../commands.ts';
import { Notice } from '../layout/notice.tsx';
import { Button } from './button.tsx';
import { Select, TextField } from './field.tsx';
import { Advice } from './store-command.tsx';
import './filters.css';

/** The controls above a list. Selects go in a `filter-selects` box. */
export function Filters({ children }: { children: ReactNode }): ReactElement {
  return (
    <div className="filters" role="search">
      {children}
    </div>
  );
}

export interface FiltersProps<Search> {
  search: Search;
  onChange: (search: Search) => void;
}

interface SearchRowProps {
  /** The value of each filter of the list. */
  values: unknown[];
  onClear: () => void;
  children: ReactNode;
}

/** A search field, with a button beside it while any filter is set. */
export function SearchRow({ values, onClear, children }: SearchRowProps): ReactElement {
  return (
    <div className="filter-search">
      {children}
      {values.some(Boolean) && (
        <Button small onClick={onClear}>
          Clear filters
        </Button>
      )}
    </div>
  );
}

interface ControlProps {
  label: string;
  showLabel?: boolean;
  value: string | undefined;
  onChange: (value: string | undefined) => void;
}

/** Ties controls to the parts of a screen's address, by name. */
export function bindSearch<Search extends Record<string, string | undefined>>(
  schema: { parse: (input: unknown) => Search },
  search: Search,
  onChange: (search: Search) => void,
): (name: keyof Search) => Pick<ControlProps, 'value' | 'onChange'> {
  return (name) => ({ value: search[name], onChange: (value) => onChange(schema.parse({ ...search, [name]: value })) });
}

interface SearchFieldProps extends ControlProps {
  placeholder?: string;
  /** Leaves the search key to another field of the screen. */
  secondary?: boolean;
}

/** A field whose text lives in the address. */
export function SearchField(props: SearchFieldProps): ReactElement {
  const { label, showLabel, placeholder = label, secondary, value, onChange } = props;
  // The address follows typing a moment later, so the field holds its own text while it has the focus.
  const [typed, setTyped] = useState<string | null>(null);
  const field = useRef<HTMLInputElement>(null);
  useCommands({ search: !secondary && (() => field.current?.select()) });
  return (
    <TextField
      ref={field}
      type="search"
      label={label}
      hideLabel={!showLabel}
      placeholder={placeholder}
      value={typed ?? value ?? ''}
      onChange={(event) => {
        setTyped(event.target.value);
        onChange(event.target.value || undefined);
      }}
      onBlur={() => setTyped(null)}
      onKeyDown={(event) => ['Enter', 'Escape'].includes(event.key) && event.currentTarget.blur()}
    />
  );
}

export function matchCount(total: number): string {
  return total < LIMITS.searchResults ? plural(total, 'match', 'matches') : `Best ${total} matches`;
}

/** What a search could not take into account. */
export function SearchNotices({ partial, meaning }: Pick<SearchReply, 'partial' | 'meaning'>): ReactElement | null {
  if (!partial && !meaning?.note) return null;
  return (
    <div className="partial-notice" role="status">
      {partial && <Notice>Some rows are not in the search index, so they match by their exact words only.</Notice>}
      {meaning?.note && (
        <Notice tone={meaning.used ? 'neutral' : 'warning'}>
          <Advice text={meaning.note} />
        </Notice>
      )}
    </div>
  );
}

export interface Option {
  id: string;
  name: string;
}

interface OptionSelectProps extends ControlProps {
  /** Names the choice of nothing. Without it, there is no such choice. */
  none?: string;
  options: readonly (Option | string)[] | undefined;
}

/** A select that shows its value even when that is not among the options, as an address may ask for anything. */
export function OptionSelect({
  label,
  showLabel,
  none,
  options = [],
  value,
  onChange,
}: OptionSelectProps): ReactElement {
  const all = options.map((option) => (typeof option === 'string' ? { id: option, name: option } : option));
  if (value && !all.some(({ id }) => id === value)) all.push({ id: value, name: value });
  return (
    <Select
      label={label}
      hideLabel={!showLabel}
      value={value ?? ''}
      onChange={(event) => onChange(event.target.value || undefined)}
    >
      {none && <option value="">{none}</option>}
      {all.map(({ id, name }) => (
        <option key={id} value={id}>
          {revealHidden(shorten(name, 160))}
        </option>
      ))}
    </Select>
  );
}

/** Every peer by name, with the id where two share one. */
export function usePeerOptions(): Option[] {
  const peerName = usePeerName();
  const peers = useQuery(routeQuery('listPeers', { query: {} })).data?.items ?? [];
  return peers
    .map(({ id, display_name }) => ({ id, name: peerName(id, display_name) }))
    .sort((a, b) => a.name.localeCompare(b.name));
}
