import type { z } from 'zod';
import { browseRoutes } from './browse.ts';
import { connectionRoutes } from './connections.ts';
import { editRoutes } from './edit.ts';
import { findingRoutes } from './findings.ts';
import { forgetRoutes } from './forget.ts';
import { goldenRoutes } from './golden.ts';
import { importRoutes } from './imports.ts';
import { receiptRoutes } from './receipts.ts';
import { remoteRoutes } from './remote.ts';
import { reviewRoutes } from './review.ts';
import { setUpRoutes } from './set-up.ts';
import { settingsRoutes } from './settings.ts';
import { sharingRoutes } from './sharing.ts';

/** The HTTP API. The server's validation, its OpenAPI description and the web client all read this. */
export const routes = {
  ...reviewRoutes,
  ...findingRoutes,
  ...browseRoutes,
  ...editRoutes,
  ...settingsRoutes,
  ...remoteRoutes,
  ...connectionRoutes,
  ...importRoutes,
  ...setUpRoutes,
  ...goldenRoutes,
  ...sharingRoutes,
  ...forgetRoutes,
  ...receiptRoutes,
};

export type RouteName = keyof typeof routes;
type RoutePart = 'params' | 'query' | 'body';

/** What a client sends to a route. */
export type RouteInput<Name extends RouteName> = {
  [Part in RoutePart & keyof (typeof routes)[Name]]: z.input<(typeof routes)[Name][Part]>;
};

/** What a route's handler receives, validated and with defaults filled in. */
export type RouteRequest<Name extends RouteName> = {
  [Part in RoutePart & keyof (typeof routes)[Name]]: z.output<(typeof routes)[Name][Part]>;
};

export type RouteReply<Name extends RouteName> = z.output<(typeof routes)[Name]['reply']>;
