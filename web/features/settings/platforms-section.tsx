import type { ReactElement, ReactNode } from 'react';
import { namesIn } from '../../../shared/schemas/settings.ts';
import { useCanWrite, useStatus } from '../../api/status.ts';
import { Checkbox } from '../../ui/controls/field.tsx';
import { Failure } from '../../ui/layout/notice.tsx';
import { Panel } from '../../ui/layout/panel.tsx';
import { useOwnPlatform } from './use-own-platform.ts';

/** There is nothing to show until such a platform has been used. */
export function PlatformsSection({ setting }: { setting: string }): ReactNode {
  const own = namesIn(setting);
  const unknown = useStatus(({ hermes }) => hermes.unknown_platforms) ?? [];
  const platforms = [...new Set([...own, ...unknown])].sort();
  return (
    platforms.length > 0 && (
      <Panel title="Platforms that name no sender">
        <p className="panel-row muted">
          They get only facts that are marked for groups. Tick one, and whoever can reach it is taken for you.
        </p>
        {platforms.map((platform) => (
          <PlatformRow key={platform} platform={platform} isOwn={own.includes(platform)} />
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
