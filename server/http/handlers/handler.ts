import { MemdeskError } from '../../../shared/errors.ts';
import type { RouteName, RouteReply, RouteRequest } from '../../../shared/routes/table.ts';
import type { ErrorCode } from '../../../shared/schemas/errors.ts';
import type { Store } from '../../store/store.ts';
import type { Token } from '../token.ts';

export interface Served {
  store: Store;
  /** Set while `store` is read-only just because the file is not prepared yet. */
  preparation?: { error: string | null } | null;
  demo: boolean;
  /** Puts the person's own store in the demo's place, and returns its path. */
  leaveDemo?: () => Promise<string>;
}

export function notInDemo(code: ErrorCode): MemdeskError {
  return new MemdeskError(code, 'The demo does not look at your files. Choose "Start my own" first.');
}

/** How this process lets people in, whichever store it serves. */
export interface Door {
  token: Token;
  /** From `--public-url`. */
  publicUrl?: string;
}

/** One for each route of a table. They call and return; the rules are further down. */
export type Handlers<Routes> = {
  [Name in keyof Routes & RouteName]: (
    served: Served,
    request: RouteRequest<Name> & { created(): void; door: Door },
  ) => RouteReply<Name> | Promise<RouteReply<Name>>;
};
