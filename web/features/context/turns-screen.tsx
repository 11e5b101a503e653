import { getRouteApi, Link } from '@tanstack/react-router';
import { MessagesSquare, SearchX } from 'lucide-react';
import { type ReactElement, useCallback, useEffect } from 'react';
import type { Injection } from '../../../shared/schemas/injections.ts';
import { shorten } from '../../../shared/text/text.ts';
import { call } from '../../api/client.ts';
import { usePages } from '../../api/pages.ts';
import { usePeerName } from '../../api/peer-names.ts';
import { Badge } from '../../ui/controls/badge.tsx';
import { Filters, OptionSelect, SearchField, SearchRow, usePeerOptions } from '../../ui/controls/filters.tsx';
import { RelativeTime } from '../../ui/controls/relative-time.tsx';
import { UserText } from '../../ui/controls/user-text.tsx';
import { currentIds, PagedList } from '../../ui/layout/paged-list.tsx';
import { ListRowText, SplitView } from '../../ui/layout/split-view.tsx';
import { EmptyState } from '../../ui/layout/states.tsx';
import { ContextFrame } from './context-frame.tsx';
import type { TurnsSearch } from './search.ts';
import { TurnView, titleOf } from './turn-view.tsx';

const route = getRouteApi('/context/turns');

/** Enough to tell replies apart. A whole one may not fit in an address. */
const PASTED_LENGTH = 500;

export function TurnsScreen(): ReactElement {
  const { turn: id, fact, ...filter } = route.useSearch();
  const navigate = route.useNavigate();
  const peers = usePeerOptions();
  const turns = usePages(['injections', filter], (cursor) => call('listInjections', { query: { ...filter, cursor } }));
  const setFilter = (change: TurnsSearch): void => void navigate({ search: { ...filter, ...change }, replace: true });
  const select = useCallback(
    (turn: string | undefined, options?: { replace: boolean }) =>
      void navigate({ search: (old) => ({ ...old, turn, fact: undefined }), ...options }),
    [navigate],
  );

  // A link may name a turn that lies pages down the list.
  const open = turns.data?.find((turn) => turn.id === id);
  const isMissing = id !== undefined && !open && turns.data !== undefined && !turns.outdated;
  useEffect(() => {
    if (isMissing) turns.loadMore?.();
  });

  return (
    <ContextFrame>
      <SplitView
        ids={currentIds(turns)}
        selectedId={id}
        onSelect={select}
        list={
          <>
            <Filters>
              <SearchRow values={Object.values(filter)} onClear={() => void navigate({ search: {}, replace: true })}>
                <SearchField
                  label="Find a turn by its reply"
                  placeholder="Paste a reply to find its turn"
                  value={filter.reply}
                  onChange={(reply) => setFilter({ reply: reply && shorten(reply, PASTED_LENGTH) })}
                />
              </SearchRow>
              <div className="filter-selects">
                <OptionSelect
                  label="Subject"
                  none="About anyone"
                  options={peers}
                  value={filter.peer}
                  onChange={(peer) => setFilter({ peer })}
                />
              </div>
            </Filters>
            <PagedList label="Turns" pages={turns} selectedId={id}>
              {(turn) => <TurnRow turn={turn} filter={filter} />}
            </PagedList>
          </>
        }
      >
        {open && <TurnView key={open.id} turn={open} factId={fact} onBack={() => select(undefined)} />}
        {isMissing && !turns.hasMore && (
          <EmptyState icon={SearchX} title="That turn is not in the log">
            <p>
              It may be older than the log is kept for. <Link to="/context/turns">See the latest turns</Link>.
            </p>
          </EmptyState>
        )}
        {id === undefined && turns.data?.length === 0 && <NoTurns filtered={Object.values(filter).some(Boolean)} />}
      </SplitView>
    </ContextFrame>
  );
}

function TurnRow({ turn, filter }: { turn: Injection; filter: TurnsSearch }): ReactElement {
  const peerName = usePeerName();
  return (
    <Link className="list-row" to="/context/turns" search={{ ...filter, turn: turn.id }}>
      <ListRowText title={titleOf(turn)} aside={<RelativeTime timestamp={turn.created_at} />}>
        <UserText
          text={`${peerName(turn.subject_peer_id, turn.subject_name)} to ${peerName(turn.observer_peer_id, turn.observer_name)}`}
        />
        {turn.whole && turn.text === '' && <Badge>No memory</Badge>}
        {!turn.whole && <Badge>{turn.text === '' ? 'Nothing new' : 'Update'}</Badge>}
      </ListRowText>
    </Link>
  );
}

function NoTurns({ filtered }: { filtered: boolean }): ReactElement {
  return filtered ? (
    <EmptyState icon={SearchX} title="No turn matches">
      <p>Paste another part of the reply, or clear the filters.</p>
    </EmptyState>
  ) : (
    <EmptyState icon={MessagesSquare} title="No past turns yet">
      <p>
        What Hermes or a coding agent is told before each turn is logged here.{' '}
        <Link to="/settings" search={{ section: 'connect' }}>
          Connect an agent
        </Link>
        .
      </p>
    </EmptyState>
  );
}
