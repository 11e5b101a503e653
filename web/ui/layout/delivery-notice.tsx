import { type ReactElement, useSyncExternalStore } from 'react';
import { cutShort, inDoubt, undelivered } from '../../api/delivery.ts';
import { Button } from '../controls/button.tsx';
import { UserText } from '../controls/user-text.tsx';
import { Notice } from './notice.tsx';

function dismiss(): void {
  cutShort.set(null);
  undelivered.set(null);
}

/** How the last act stands, if the connection or a reload has come between it and its reply. */
export function DeliveryNotice(): ReactElement | null {
  const isWaiting = useSyncExternalStore(inDoubt.subscribe, () => inDoubt.get().length > 0);
  const error = useSyncExternalStore(cutShort.subscribe, cutShort.get);
  if (!isWaiting && !error) return null;
  const action = error && (
    <Button small onClick={dismiss}>
      Got it
    </Button>
  );
  return (
    <div className="delivery-notice" role="status">
      <Notice tone="warning" action={action}>
        {error ? (
          <UserText text={`The page reloaded during your last decision. ${error.message}`} />
        ) : (
          'Not confirmed yet: waiting for Memdesk to answer.'
        )}
      </Notice>
    </div>
  );
}
