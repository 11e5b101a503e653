import type { ReactElement } from 'react';
import { plural } from '../../shared/text/text.ts';
import { useCanWrite, useStatus } from '../api/status.ts';
import { useOwnPlatform } from '../features/settings/use-own-platform.ts';
import { Button } from '../ui/controls/button.tsx';
import { Failure, Notice } from '../ui/layout/notice.tsx';

/** Each is a reason why the agent seems to have forgotten something. */
export function HermesNotices(): ReactElement {
  const isShadowed = useStatus(({ shadow }) => shadow);
  const { platforms = [], pending_writes = 0 } = useStatus(({ hermes }) => hermes) ?? {};
  return (
    <>
      {isShadowed && (
        <Notice tone="warning">
          Shadow mode is on: Memdesk puts no memory into Hermes' prompts. Turn it off in Settings.
        </Notice>
      )}
      {platforms.map(({ name, used_by }) => used_by === 'unknown' && <UnknownPlatform key={name} name={name} />)}
      {pending_writes > 0 && (
        <Notice>
          {plural(pending_writes, 'write waits', 'writes wait')} for your approval in Hermes. Send it{' '}
          <code>/memory pending</code>
        </Notice>
      )}
    </>
  );
}

function UnknownPlatform({ name }: { name: string }): ReactElement {
  const save = useOwnPlatform(name);
  const answers = useCanWrite() && (
    <div className="row">
      <Button disabled={save.isPending} onClick={() => save.mutate(true)}>
        Only I use it
      </Button>
      <Button disabled={save.isPending} onClick={() => save.mutate(false)}>
        Others use it too
      </Button>
    </div>
  );
  if (save.error) return <Failure error={save.error} action={answers} />;
  return (
    <Notice tone="warning" action={answers}>
      <strong>{name}</strong> does not say who is writing, so it gets none of your private memory. Saying that only you
      use it gives that to whoever can reach it.
    </Notice>
  );
}
