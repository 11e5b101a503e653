import { QueryClientProvider } from '@tanstack/react-query';
import { RouterProvider } from '@tanstack/react-router';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { followUpLastAct } from '../api/delivery.ts';
import { queryClient, refreshAll } from '../api/queries.ts';
import { statusQuery } from '../api/status.ts';
import { takeTokenFromAddress } from '../api/token.ts';
import { resumeDrafts } from '../features/review/draft.ts';
import { readQueueEarly } from '../features/review/use-queue.ts';
import { dropRestored } from '../ui/typed.ts';
import { createAppRouter, loadOtherQueues } from './router.ts';

const AFTER_FIRST_SCREEN_MS = 3_000;

export function start(): void {
  // Before the router reads the address, so that it never holds the token.
  takeTokenFromAddress();
  for (const event of ['popstate', 'hashchange']) {
    addEventListener(event, () => takeTokenFromAddress() && void refreshAll());
  }
  void queryClient.prefetchQuery(statusQuery);
  if (['/', '/review'].includes(location.pathname)) void readQueueEarly();
  resumeDrafts();
  void followUpLastAct().then((wasDone) => wasDone && dropRestored());

  createRoot(document.getElementById('root') ?? document.body).render(
    <StrictMode>
      <QueryClientProvider client={queryClient}>
        <RouterProvider router={createAppRouter()} />
      </QueryClientProvider>
    </StrictMode>,
  );
  setTimeout(() => navigator.onLine && void loadOtherQueues(), AFTER_FIRST_SCREEN_MS);
}
