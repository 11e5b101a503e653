import { useMutation, useQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import type { ListedClaim } from '../../../../shared/schemas/sharing.ts';
import { call } from '../../../api/client.ts';
import { LAPSE_POLL_MS, refreshAll, routeQuery } from '../../../api/queries.ts';
import { useCanWrite } from '../../../api/status.ts';
import { Button } from '../../../ui/controls/button.tsx';
import { RelativeTime } from '../../../ui/controls/relative-time.tsx';
import { UserText } from '../../../ui/controls/user-text.tsx';
import { Failure } from '../../../ui/layout/notice.tsx';
import { Panel } from '../../../ui/layout/panel.tsx';
import { Awaited } from '../../../ui/layout/states.tsx';
import { showToast } from '../../../ui/layout/toast.tsx';
import { ItemRow } from '../item-row.tsx';

export function ClaimsSection(): ReactElement {
  const claims = useQuery({
    ...routeQuery('listClaims', {}),
    refetchInterval: ({ state }) => Boolean(state.data?.total) && LAPSE_POLL_MS,
  });
  return (
    <Panel title="Live claims">
      <p className="panel-row muted">
        While an agent claims a piece of work, the others are told to leave it, and their memory of it is withheld.
        {claims.data?.total === 0 && ' Nothing is claimed now.'}
      </p>
      <Awaited label="the claims" query={claims}>
        {({ items }) => (
          <ul>
            {items.map((claim) => (
              <ClaimRow key={claim.id} claim={claim} />
            ))}
          </ul>
        )}
      </Awaited>
    </Panel>
  );
}

function ClaimRow({ claim: { id, topic, agent_name, repo, lapses_at } }: { claim: ListedClaim }): ReactElement {
  const canWrite = useCanWrite();
  const release = useMutation({
    mutationFn: () => call('releaseClaim', { params: { id } }),
    async onSuccess({ released }) {
      showToast({ message: released ? 'Released the claim' : 'The claim had already ended' });
      await refreshAll();
    },
  });
  return (
    <ItemRow
      name={topic}
      detail={
        <>
          <UserText text={`Held by ${agent_name}${repo === null ? '' : ` in ${repo}`}`} /> · lapses{' '}
          <RelativeTime timestamp={lapses_at} ahead />
        </>
      }
    >
      {canWrite && (
        <Button small aria-label={`Release ${topic}`} disabled={release.isPending} onClick={() => release.mutate()}>
          Release
        </Button>
      )}
      {release.error && <Failure error={release.error} />}
    </ItemRow>
  );
}
