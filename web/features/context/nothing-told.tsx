import type { ReactElement } from 'react';
import { UserText } from '../../ui/controls/user-text.tsx';

/** Why a context is empty. In any other chat it at least says who is there. */
export function NothingTold({ agent }: { agent: string }): ReactElement {
  return (
    <div className="context-panel stack">
      <strong>Nothing is added to the prompt.</strong>
      <p className="muted">
        In a group chat <UserText text={agent} /> is told no card and no private fact, only the facts that it can read
        and that are marked as fit for group chats. None of those applies here. To mark one, open it in Facts and choose
        Share.
      </p>
    </div>
  );
}
