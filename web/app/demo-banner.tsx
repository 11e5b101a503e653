import { useMutation } from '@tanstack/react-query';
import { type ReactElement, useEffect, useState } from 'react';
import type { Status } from '../../shared/schemas/status.ts';
import { call } from '../api/client.ts';
import { refreshAll } from '../api/queries.ts';
import { Button } from '../ui/controls/button.tsx';
import { Failure, Notice } from '../ui/layout/notice.tsx';

export function DemoBanner({ status: { demo, read_only, counts } }: { status: Status }): ReactElement | null {
  const leave = useMutation({ mutationFn: () => call('leaveDemo', {}), onSuccess: refreshAll });
  const [wasDemo] = useState(demo);
  const isEmpty = counts.facts + counts.messages === 0;
  // Every tab loads afresh, since the ids on it mean other things in the person's own store.
  useEffect(() => {
    if (wasDemo && !demo) location.replace(isEmpty ? '/setup' : '/review');
  }, [wasDemo, demo, isEmpty]);

  if (!demo || read_only) return null;
  const start = (
    <Button variant="primary" disabled={leave.isPending} onClick={() => leave.mutate()}>
      Start my own
    </Button>
  );
  if (leave.error) return <Failure error={leave.error} action={start} />;
  return (
    <Notice tone="accent" action={start}>
      This is sample data. Try anything: it is thrown away.
    </Notice>
  );
}
