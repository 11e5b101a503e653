import { createRootRoute, createRoute, createRouter, lazyRouteComponent, redirect } from '@tanstack/react-router';
import { contextSearchSchema, turnsSearchSchema } from '../features/context/search.ts';
import { factsSearchSchema } from '../features/facts/search.ts';
import { healthSearchSchema } from '../features/health/search.ts';
import { historySearchSchema } from '../features/history/search.ts';
import { identitySearchSchema } from '../features/identity/search.ts';
import { peersSearchSchema } from '../features/peers/search.ts';
import { ReviewScreen } from '../features/review/review-screen.tsx';
import { reviewSearchSchema } from '../features/review/search.ts';
import { sessionsSearchSchema } from '../features/sessions/search.ts';
import { settingsSearchSchema } from '../features/settings/search.ts';
import { NotFoundPage, ScreenError } from './problem-pages.tsx';
import { Shell } from './shell.tsx';

const root = createRootRoute({ component: Shell, notFoundComponent: NotFoundPage });
const getParentRoute = (): typeof root => root;

const home = createRoute({
  getParentRoute,
  path: '/',
  beforeLoad: (): void => void redirect({ href: '/review', replace: true, throw: true }),
});

// A screen is one route here and one row in navigation.ts. Its optional id keeps the list mounted as items open.
const review = createRoute({
  // Not lazy, since it is the first screen.
  getParentRoute,
  path: '/review/{-$id}',
  validateSearch: reviewSearchSchema,
  component: ReviewScreen,
});

const health = createRoute({
  getParentRoute,
  path: '/health/{-$id}',
  validateSearch: healthSearchSchema,
  component: lazyRouteComponent(() => import('../features/health/health-screen.tsx'), 'HealthScreen'),
});

const history = createRoute({
  getParentRoute,
  path: '/history/{-$id}',
  validateSearch: historySearchSchema,
  component: lazyRouteComponent(() => import('../features/history/history-screen.tsx'), 'HistoryScreen'),
});

const identity = createRoute({
  getParentRoute,
  path: '/identity/{-$id}',
  validateSearch: identitySearchSchema,
  component: lazyRouteComponent(() => import('../features/identity/identity-screen.tsx'), 'IdentityScreen'),
});

const peers = createRoute({
  getParentRoute,
  path: '/peers/{-$id}',
  validateSearch: peersSearchSchema,
  component: lazyRouteComponent(() => import('../features/peers/peers-screen.tsx'), 'PeersScreen'),
});

const facts = createRoute({
  getParentRoute,
  path: '/facts/{-$id}',
  validateSearch: factsSearchSchema,
  component: lazyRouteComponent(() => import('../features/facts/facts-screen.tsx'), 'FactsScreen'),
});

const sessions = createRoute({
  getParentRoute,
  path: '/sessions/{-$id}',
  validateSearch: sessionsSearchSchema,
  component: lazyRouteComponent(() => import('../features/sessions/sessions-screen.tsx'), 'SessionsScreen'),
});

const context = createRoute({
  getParentRoute,
  path: '/context',
  validateSearch: contextSearchSchema,
  component: lazyRouteComponent(() => import('../features/context/context-screen.tsx'), 'ContextScreen'),
});

const turns = createRoute({
  getParentRoute,
  path: '/context/turns',
  validateSearch: turnsSearchSchema,
  component: lazyRouteComponent(() => import('../features/context/turns-screen.tsx'), 'TurnsScreen'),
});

const checks = createRoute({
  getParentRoute,
  path: '/context/checks',
  component: lazyRouteComponent(() => import('../features/context/cases-screen.tsx'), 'CasesScreen'),
});

const settings = createRoute({
  getParentRoute,
  path: '/settings',
  validateSearch: settingsSearchSchema,
  component: lazyRouteComponent(() => import('../features/settings/settings-screen.tsx'), 'SettingsScreen'),
});

// It has no row in navigation.ts, since it is used once.
const setUp = createRoute({
  getParentRoute,
  path: '/setup',
  component: lazyRouteComponent(() => import('../features/setup/set-up-screen.tsx'), 'SetUpScreen'),
});

const routeTree = root.addChildren([
  home,
  review,
  health,
  identity,
  peers,
  facts,
  sessions,
  context,
  turns,
  checks,
  history,
  settings,
  setUp,
]);

type AppRouter = ReturnType<typeof createRouter<typeof routeTree>>;

declare module '@tanstack/react-router' {
  interface Register {
    router: AppRouter;
  }
}

/** A phone may lose its connection between two queues, and a screen whose code is missing then reloads the page. */
export async function loadOtherQueues(): Promise<void> {
  await Promise.all([health, identity].map(async ({ options }) => options.component?.preload?.()));
}

export function createAppRouter(): AppRouter {
  return createRouter({
    routeTree,
    defaultErrorComponent: ScreenError,
    // Plain strings, where the default would read a search for "2024" as a number.
    parseSearch: (search) => Object.fromEntries(new URLSearchParams(search)),
    stringifySearch(search) {
      const filled = Object.entries(search).filter(([, value]) => value !== undefined && value !== '');
      return filled.length === 0 ? '' : `?${new URLSearchParams(filled).toString()}`;
    },
  });
}
