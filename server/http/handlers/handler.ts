import type { RouteName, RouteReply, RouteRequest } from '../../../shared/routes/table.ts';
import type { Store } from '../../store/store.ts';

export interface Served {
  store: Store;
  /** Set while `store` is read-only just because the file is not prepared yet. */
  preparation?: { error: string | null } | null;
  demo: boolean;
}

/** One for each route of a table. They call and return; the rules are further down. */
export type Handlers<Routes> = {
  [Name in keyof Routes & RouteName]: (
    served: Served,
    request: RouteRequest<Name> & { created(): void },
  ) => RouteReply<Name> | Promise<RouteReply<Name>>;
};
