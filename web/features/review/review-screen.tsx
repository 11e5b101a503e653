import { useQuery } from '@tanstack/react-query';
import { getRouteApi, Link } from '@tanstack/react-router';
import { type ReactElement, useCallback } from 'react';
import type { ProposalSummary } from '../../../shared/schemas/proposals.ts';
import { formatNumber, plural } from '../../../shared/text/text.ts';
import { call, hasCode } from '../../api/client.ts';
import { usePages } from '../../api/pages.ts';
import { routeQuery } from '../../api/queries.ts';
import { useCanWrite } from '../../api/status.ts';
import { Badge } from '../../ui/controls/badge.tsx';
import { RelativeTime } from '../../ui/controls/relative-time.tsx';
import { Tabs } from '../../ui/controls/tabs.tsx';
import { UserText } from '../../ui/controls/user-text.tsx';
import { useUndoKey } from '../../ui/last-act.ts';
import { PagedList } from '../../ui/layout/paged-list.tsx';
import { ListRowText, SplitView } from '../../ui/layout/split-view.tsx';
import { Awaited } from '../../ui/layout/states.tsx';
import { useHasTyped } from '../../ui/typed.ts';
import { AddPatch } from './add-patch.tsx';
import { ApplyUnflagged } from './apply-unflagged.tsx';
import { isEditorOf } from './changes/stops.ts';
import { EmptyQueue } from './empty-queue.tsx';
import { ProposalBadges } from './proposal-badges.tsx';
import { ProposalView } from './proposal-view.tsx';
import { RunMaintenance } from './run-maintenance.tsx';
import { nextAfter, useQueue, useReadAhead } from './use-queue.ts';
import { useVerdicts, type Verdicts } from './use-verdicts.ts';
import './review-screen.css';

const route = getRouteApi('/review/{-$id}');

export function ReviewScreen(): ReactElement {
  const { id } = route.useParams();
  const { status } = route.useSearch();
  const navigate = route.useNavigate();
  const canWrite = useCanWrite();

  const waiting = useQueue();
  const decided = usePages(['decided', status], async (cursor) =>
    status ? call('listProposals', { query: { status, cursor } }) : { items: [], total: 0, next: null },
  );
  const shown = status === 'decided' ? decided : waiting;
  const waitingIds = waiting.data?.map((proposal) => proposal.id) ?? [];
  const verdicts = useVerdicts(waitingIds);
  useUndoKey();
  useReadAhead(id === undefined || status ? undefined : nextAfter(waitingIds, id));

  const select = useCallback(
    (next: string | undefined, options?: { replace: boolean }) =>
      void navigate({ to: '/review/{-$id}', params: { id: next }, search: { status }, ...options }),
    [navigate, status],
  );

  const list = (
    <PagedList label="Proposals" pages={shown} selectedId={id}>
      {(proposal) => <QueueRow proposal={proposal} status={status} />}
    </PagedList>
  );

  return (
    <SplitView
      title="Review"
      ids={shown.data?.map((proposal) => proposal.id) ?? []}
      selectedId={id}
      onSelect={select}
      actions={
        canWrite && (
          <>
            <RunMaintenance />
            <AddPatch />
          </>
        )
      }
      list={
        <Tabs
          label="Queue"
          selected={status ?? 'waiting'}
          onSelect={(tab) =>
            void navigate({
              to: '/review/{-$id}',
              params: { id: undefined },
              search: tab === 'decided' ? { status: tab } : {},
            })
          }
          tabs={[
            {
              id: 'waiting',
              label: <>Waiting {waiting.data && <Badge>{formatNumber(waiting.data.length)}</Badge>}</>,
              panel: list,
            },
            { id: 'decided', label: 'Decided', panel: list },
          ]}
        />
      }
      queueActions={
        status
          ? undefined
          : canWrite && (
              <ApplyUnflagged
                waiting={waiting.data ?? []}
                onApplied={(ids) => id && ids.includes(id) && select(undefined)}
              />
            )
      }
    >
      {id === undefined ? (
        shown.data?.length === 0 && <EmptyQueue decided={status === 'decided'} />
      ) : (
        <OpenProposal key={id} id={id} verdicts={verdicts} />
      )}
    </SplitView>
  );
}

function QueueRow({ proposal, status }: { proposal: ProposalSummary; status: 'decided' | undefined }): ReactElement {
  const { id, title, excerpt, author_name, change_count, write_count, created_at, decided_at } = proposal;
  const isEdited = useHasTyped(isEditorOf(id));
  const part = proposal.status === 'applied' && write_count < change_count ? `${formatNumber(write_count)} of ` : '';
  return (
    <Link
      className="list-row"
      to="/review/{-$id}"
      params={{ id }}
      search={{ status }}
      activeOptions={{ includeSearch: false }}
    >
      <ListRowText title={title} excerpt={excerpt} aside={<RelativeTime timestamp={decided_at ?? created_at} />}>
        <span>
          <UserText text={author_name} /> · {part}
          {plural(change_count, 'change')}
        </span>
        <ProposalBadges proposal={proposal} />
        {isEdited && <Badge tone="accent">Unsaved edit</Badge>}
      </ListRowText>
    </Link>
  );
}

function OpenProposal({ id, verdicts }: { id: string; verdicts: Verdicts }): ReactElement {
  const query = useQuery(routeQuery('proposal', { params: { id } }));
  const isRead = query.isFetchedAfterMount;
  // A restore can take a proposal away, and then what was read of it must not stay on offer.
  const present = hasCode(query.error, 'not_found') ? { ...query, data: undefined } : query;
  return (
    <Awaited label="the proposal" query={present}>
      {(proposal) => <ProposalView proposal={proposal} isRead={isRead} verdicts={verdicts} />}
    </Awaited>
  );
}
