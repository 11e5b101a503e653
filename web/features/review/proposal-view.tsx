import { useQuery } from '@tanstack/react-query';
import { getRouteApi } from '@tanstack/react-router';
import type { ReactElement } from 'react';
import type { Proposal } from '../../../shared/schemas/proposals.ts';
import { formatNumber, revealHidden } from '../../../shared/text/text.ts';
import { usePeerNames } from '../../api/peer-names.ts';
import { routeQuery } from '../../api/queries.ts';
import { useCanWrite } from '../../api/status.ts';
import { useCommands } from '../../ui/commands.ts';
import { Badge } from '../../ui/controls/badge.tsx';
import { RelativeTime } from '../../ui/controls/relative-time.tsx';
import { Tabs } from '../../ui/controls/tabs.tsx';
import { UserText } from '../../ui/controls/user-text.tsx';
import { Bullets, Notice } from '../../ui/layout/notice.tsx';
import { ScrollRegion } from '../../ui/layout/scroll-region.tsx';
import { DetailHeader } from '../../ui/layout/split-view.tsx';
import { Awaited } from '../../ui/layout/states.tsx';
import { VirtualList } from '../../ui/layout/virtual-list.tsx';
import { ChangeCard } from './changes/change-card.tsx';
import { useChangeCursor } from './changes/use-change-cursor.ts';
import { useDraft } from './draft.ts';
import { useNewlyFlagged } from './flag-watch.ts';
import { EffectStat, PromptEffect } from './prompt-effect.tsx';
import { DecidedActions, WaitingActions } from './proposal-actions.tsx';
import { ProposalBadges } from './proposal-badges.tsx';
import { PROPOSAL_TABS, type ProposalTab } from './search.ts';
import type { Verdicts } from './use-verdicts.ts';

const route = getRouteApi('/review/{-$id}');

interface ProposalViewProps {
  proposal: Proposal;
  /** False while it is only what the cache held. */
  isRead: boolean;
  verdicts: Verdicts;
}

export function ProposalView({ proposal, isRead, verdicts }: ProposalViewProps): ReactElement {
  const navigate = route.useNavigate();
  const { tab = 'changes', status } = route.useSearch();
  const draft = useDraft(proposal);
  const { changes, refusals } = draft;
  const newlyFlagged = useNewlyFlagged(proposal.id, changes, isRead, draft.told);
  const names = usePeerNames(proposal.names);
  const waiting = proposal.status === 'pending';
  const writable = useCanWrite() && waiting;
  const { cursor, editors, actions } = useChangeCursor({
    proposalId: proposal.id,
    changes,
    refusals,
    visible: tab === 'changes',
    writable: writable && !draft.busy,
  });

  function showTab(next: ProposalTab = 'changes'): Promise<void> {
    return navigate({
      to: '/review/{-$id}',
      search: { status, tab: next === 'changes' ? undefined : next },
      replace: true,
    });
  }
  async function showFlags(changeId: string): Promise<void> {
    if (tab !== 'changes') await showTab();
    actions.showFlags(changeId);
  }
  useCommands({ nextTab: () => void showTab(PROPOSAL_TABS[PROPOSAL_TABS.indexOf(tab) + 1]) });

  const changeList = (
    <VirtualList
      className="change-list"
      label="Changes"
      items={changes}
      rowHeight={190}
      steadyId={cursor.changeId}
      keptIds={[cursor, ...editors].map((stop) => stop.changeId)}
    >
      {(change) => (
        <ChangeCard
          proposalId={proposal.id}
          change={change}
          names={names}
          waiting={waiting}
          checking={proposal.checking}
          writable={writable}
          cursor={cursor.changeId === change.id ? cursor : undefined}
          editors={editors.some((stop) => stop.changeId === change.id) ? editors : undefined}
          refusal={refusals.findLast(({ changeId }) => changeId === change.id)}
          actions={actions}
        />
      )}
    </VirtualList>
  );

  return (
    <section className="proposal" aria-label="Proposal">
      <DetailHeader
        title={proposal.title}
        badges={<ProposalBadges proposal={proposal} />}
        onBack={() => void navigate({ to: '/review/{-$id}', params: { id: undefined }, search: { status } })}
      >
        <p className="muted">
          <UserText text={proposal.author_name} /> proposed this <RelativeTime timestamp={proposal.created_at} />
          <span className="proposal-origin">
            <UserText text={` · ${proposal.type.replaceAll('-', ' ')} via ${proposal.via} · ${proposal.id}`} />
          </span>
        </p>
        {proposal.reason && (
          <p className="proposal-reason">
            <UserText text={proposal.reason} />
          </p>
        )}
        {proposal.warnings.length > 0 && (
          <Notice tone="warning">
            <Bullets lines={proposal.warnings} />
          </Notice>
        )}
      </DetailHeader>
      <Tabs
        label="Views of the proposal"
        selected={tab}
        onSelect={(next) => void showTab(next)}
        tabs={[
          {
            id: 'changes',
            label: (
              <>
                Changes <Badge>{formatNumber(changes.length)}</Badge>
              </>
            ),
            panel: changes.length > 0 ? changeList : <NoChanges />,
            keep: true,
          },
          {
            id: 'effect',
            label: (
              <>
                Effect on prompt {!proposal.stale && proposal.context?.[0] && <EffectStat context={proposal.context} />}
              </>
            ),
            panel: <PromptEffect proposal={proposal} />,
          },
          { id: 'patch', label: 'Patch JSON', panel: <PatchJson id={proposal.id} /> },
        ]}
      />
      {waiting ? (
        <WaitingActions
          proposal={proposal}
          draft={draft}
          editing={editors.length > 0}
          newlyFlagged={newlyFlagged}
          onShowFlags={(id) => void showFlags(id)}
          verdicts={verdicts}
        />
      ) : (
        <DecidedActions proposal={proposal} draft={draft} verdicts={verdicts} />
      )}
    </section>
  );
}

function NoChanges(): ReactElement {
  return <p className="detail-body muted">This proposal holds no changes. Any that it had have been forgotten.</p>;
}

function PatchJson({ id }: { id: string }): ReactElement {
  return (
    <Awaited label="the patch" query={useQuery(routeQuery('proposalPatch', { params: { id } }))}>
      {({ patch }) => (
        <ScrollRegion className="detail-body" label="The patch as it arrived">
          <pre>
            {patch == null
              ? 'This proposal did not come from a patch, or its patch has been forgotten.'
              : revealHidden(JSON.stringify(patch, null, 2))}
          </pre>
        </ScrollRegion>
      )}
    </Awaited>
  );
}
