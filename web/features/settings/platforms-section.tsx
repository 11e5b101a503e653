import type { ReactElement, ReactNode } from 'react';
import { useCanWrite, useStatus } from '../../api/status.ts';
import { Checkbox } from '../../ui/controls/field.tsx';
import { Failure } from '../../ui/layout/notice.tsx';
import { Panel } from '../../ui/layout/panel.tsx';
import { useOwnPlatform } from './use-own-platform.ts';

/** There is nothing to show until such a platform has been used. */
export function PlatformsSection(): ReactNode {
  const platforms = useStatus(({ hermes }) => hermes.platforms) ?? [];
  return (
    platforms.length > 0 && (
      <Panel title="Platforms that name no sender">
        <p className="panel-row muted">
          They get none of your private memory. Tick one, and whoever can reach it is taken for you.
        </p>
        {platforms.map(({ name, used_by }) => (
          <PlatformRow key={name} platform={name} isOwn={used_by === 'owner'} />
        ))}
      </Panel>
    )
  );
}

function PlatformRow({ platform, isOwn }: { platform: string; isOwn: boolean }): ReactElement {
  const save = useOwnPlatform(platform);
  return (
    <div className="panel-row stack">
      <Checkbox
        label={`Only I use ${platform}`}
        disabled={!useCanWrite()}
        checked={save.isPending ? save.variables : isOwn}
        onChange={(event) => save.mutate(event.target.checked)}
      />
      {save.error && <Failure error={save.error} />}
    </div>
  );
}
