import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { getRouteApi } from '@tanstack/react-router';
import { ScanText } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Context } from '../../../shared/schemas/context.ts';
import { LAPSE_POLL_MS, refreshAll, routeQuery } from '../../api/queries.ts';
import { useStatus } from '../../api/status.ts';
import { useSettledQuery } from '../../api/use-settled-query.ts';
import { useCommands } from '../../ui/commands.ts';
import {
  bindSearch,
  Filters,
  OptionSelect,
  SearchField,
  SearchNotices,
  usePeerOptions,
} from '../../ui/controls/filters.tsx';
import { Awaited, EmptyState } from '../../ui/layout/states.tsx';
import { ImportOffer } from '../../ui/memory/import-offer.tsx';
import { DayFilter } from '../../ui/validity/day-filter.tsx';
import { ContextFrame } from './context-frame.tsx';
import { LeftOut } from './left-out.tsx';
import { LineSource } from './line-source.tsx';
import { PromptText } from './prompt-text.tsx';
import { type ContextSearch, contextSearchSchema } from './search.ts';
import { useDefaults } from './use-defaults.ts';

const route = getRouteApi('/context');

const CHATS = [
  { id: 'owner', name: 'With the owner' },
  { id: 'private', name: 'Private, with the subject' },
  { id: 'group', name: 'A group' },
];

function isUnderClaim({ lines, omitted }: Pick<Context, 'lines' | 'omitted'> = { lines: [], omitted: [] }): boolean {
  return lines.some(({ section }) => section === 'claim') || omitted.some(({ reason }) => reason === 'claimed');
}

export function ContextScreen(): ReactElement {
  const hasPeers = useStatus(({ counts }) => counts.peers > 0);
  return (
    <ContextFrame>
      {hasPeers ? (
        <ContextView />
      ) : (
        <EmptyState icon={ScanText} title="Nobody to remember yet">
          <p>Once an agent talks to someone, the exact text that it is told about them shows here.</p>
          <ImportOffer />
        </EmptyState>
      )}
    </ContextFrame>
  );
}

function ContextView(): ReactElement {
  const search = route.useSearch();
  const navigate = route.useNavigate();
  const setSearch = (next: ContextSearch): void => void navigate({ search: next, replace: true });
  const bind = bindSearch(contextSearchSchema, search, setSearch);
  const { peer = '', observer = '', session, query, chat, repo, as_of, about } = search;
  const isNextTurn = Boolean(session && query && !as_of);
  const defaultsError = useDefaults(search);

  const turn = { peer, observer, session, query: useSettledQuery(query), chat, repo, as_of };
  const { data, error } = useQuery({
    ...routeQuery('context', { query: { ...turn, about } }),
    enabled: peer !== '' && observer !== '',
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => isUnderClaim(state.data) && LAPSE_POLL_MS,
  });
  const repos = useQuery(routeQuery('sharing', {})).data?.repos ?? [];
  const peers = usePeerOptions();
  const sessions = useQuery({ ...routeQuery('listSessions', { query: { peer } }), enabled: peer !== '' }).data?.items;
  const nameOf = (id: string): string => peers.find((option) => option.id === id)?.name ?? id;

  const factIds = data?.lines.flatMap((line) => line.fact_id ?? []) ?? [];
  const selected = search.fact ?? factIds.find((id) => id === about);
  function step(by: number): void {
    const index = factIds.indexOf(selected ?? '');
    setSearch({ ...search, fact: factIds[index < 0 ? 0 : index + by] ?? selected });
  }
  useCommands({ nextItem: () => step(1), previousItem: () => step(-1) });

  return (
    <>
      <Filters>
        <OptionSelect
          label="Subject"
          showLabel
          options={peers}
          value={peer}
          onChange={(id) => setSearch({ peer: id, query, chat, repo, as_of })}
        />
        <OptionSelect
          label="Observer"
          showLabel
          options={peers}
          value={observer}
          onChange={(id) => setSearch({ ...search, observer: id, fact: undefined })}
        />
        <OptionSelect
          label="Session"
          showLabel
          none="No session"
          options={sessions?.map(({ id, title }) => ({ id, name: title || id }))}
          {...bind('session')}
        />
        <OptionSelect
          label="Chat"
          showLabel
          none={isNextTurn ? 'As in the session' : undefined}
          options={CHATS}
          value={chat ?? (isNextTurn ? undefined : 'owner')}
          onChange={bind('chat').onChange}
        />
        {(repos.length > 0 || repo) && (
          <OptionSelect label="Repository" showLabel none="No repository" options={repos} {...bind('repo')} />
        )}
        <DayFilter label="As of" {...bind('as_of')} />
        <SearchField label="Query" showLabel placeholder="What they might say next" {...bind('query')} />
      </Filters>
      {data && <SearchNotices {...data} />}
      <Awaited label="the context" query={{ data, error: error ?? defaultsError, refetch: refreshAll }}>
        {(context) => (
          <div className="context-columns">
            <div className="stack">
              <PromptText context={context} turn={turn} selected={selected} nameOf={nameOf} />
            </div>
            <div className="stack">
              <LineSource factId={selected} ranking={context.matches.find(({ fact_id }) => fact_id === selected)} />
              <LeftOut context={context} turn={turn} {...bind('about')} />
            </div>
          </div>
        )}
      </Awaited>
    </>
  );
}
