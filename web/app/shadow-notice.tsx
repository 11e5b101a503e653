import type { ReactNode } from 'react';
import { useStatus } from '../api/status.ts';
import { Notice } from '../ui/layout/notice.tsx';

/** Shown while shadow mode is on, since the agent then seems to have forgotten everything. */
export function ShadowNotice(): ReactNode {
  return (
    useStatus(({ shadow }) => shadow) && (
      <Notice tone="warning">
        Shadow mode is on: Memdesk puts no memory into Hermes' prompts. Turn it off in Settings.
      </Notice>
    )
  );
}
