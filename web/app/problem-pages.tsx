import { Link } from '@tanstack/react-router';
import { Compass, Unplug } from 'lucide-react';
import type { ReactElement } from 'react';
import { hasCode } from '../api/client.ts';
import { Advice } from '../ui/controls/store-command.tsx';
import { EmptyState, ErrorState } from '../ui/layout/states.tsx';
import { SignInPage } from './sign-in-page.tsx';

export function ConnectionPage({ error }: { error: Error }): ReactElement {
  return (
    <main className="whole-page">
      {hasCode(error, 'unauthorized') ? (
        <SignInPage />
      ) : (
        <EmptyState icon={Unplug} title="Cannot reach the store" wholePage>
          <p>
            <Advice text={error.message} /> This page reconnects by itself.
          </p>
        </EmptyState>
      )}
    </main>
  );
}

export function NotFoundPage(): ReactElement {
  return (
    <EmptyState icon={Compass} title="There is no page at this address" wholePage>
      <Link to="/review/{-$id}" params={{ id: undefined }}>
        Go to Review
      </Link>
    </EmptyState>
  );
}

export function ScreenError({ error }: { error: unknown }): ReactElement {
  return <ErrorState title="This screen could not be shown" error={error} onRetry={() => location.reload()} />;
}
