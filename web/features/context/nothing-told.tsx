import type { ReactElement } from 'react';
import { UserText } from '../../ui/controls/user-text.tsx';

/** An empty context, and for a group chat the reason. */
export function NothingTold({ agent, isGroup }: { agent: string; isGroup: boolean }): ReactElement {
  return (
    <div className="context-panel stack">
      <strong>Nothing is added to the prompt.</strong>
      {isGroup && (
        <p className="muted">
          In a group chat <UserText text={agent} /> is told no card and no private fact, only the facts that it can read
          and that are marked as fit for group chats. None of those applies here. To mark one, open it in Facts and
          choose Share.
        </p>
      )}
    </div>
  );
}
