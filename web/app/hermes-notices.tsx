import { type ReactElement, type ReactNode, useState } from 'react';
import { plural } from '../../shared/text/text.ts';
import { keep, recalled } from '../api/browser-storage.ts';
import { useCanWrite, useStatus } from '../api/status.ts';
import { useOwnPlatform } from '../features/settings/use-own-platform.ts';
import { Button } from '../ui/controls/button.tsx';
import { UserText } from '../ui/controls/user-text.tsx';
import { Failure, Notice } from '../ui/layout/notice.tsx';

/** Each is a reason why the agent seems to have forgotten something. */
export function HermesNotices(): ReactElement {
  const isShadowed = useStatus(({ shadow }) => shadow);
  const { unknown_platforms = [], pending_writes = 0 } = useStatus(({ hermes }) => hermes) ?? {};
  return (
    <>
      {isShadowed && (
        <Notice tone="warning">
          Shadow mode is on: Memdesk puts no memory into Hermes' prompts. Turn it off in Settings.
        </Notice>
      )}
      {unknown_platforms.map((platform) => (
        <UnknownPlatform key={platform} platform={platform} />
      ))}
      {pending_writes > 0 && (
        <Notice>
          {plural(pending_writes, 'write waits', 'writes wait')} for your approval in Hermes. Send it{' '}
          <code>/memory pending</code>
        </Notice>
      )}
    </>
  );
}

/** That a platform is shared changes nothing in the store, so this browser alone remembers it. */
function useIsShared(platform: string): [boolean, () => void] {
  const key = `memdesk.shared.${platform}`;
  const [isShared, setShared] = useState(() => recalled(key) !== null);
  return [
    isShared,
    () => {
      keep(key, 'true');
      setShared(true);
    },
  ];
}

function UnknownPlatform({ platform }: { platform: string }): ReactNode {
  const canWrite = useCanWrite();
  const save = useOwnPlatform(platform);
  const [isShared, markShared] = useIsShared(platform);
  if (isShared) return null;
  const actions = (
    <>
      {canWrite && (
        <Button disabled={save.isPending} onClick={() => save.mutate(true)}>
          Only I use it
        </Button>
      )}
      <Button onClick={markShared}>Others use it too</Button>
    </>
  );
  if (save.error) return <Failure error={save.error} action={actions} />;
  return (
    <Notice tone="warning" action={actions}>
      <strong>
        <UserText text={platform} />
      </strong>{' '}
      does not say who is writing, so it gets none of your memory. If only you use it, whoever can reach it will be
      taken for you.
    </Notice>
  );
}
