import type { setUpRoutes } from '../../../shared/routes/set-up.ts';
import { whoIsWho } from '../../agent/who-is-who.ts';
import { meChanges } from '../../review/identity/me.ts';
import { saveEdit } from './edit.ts';
import type { Handlers } from './handler.ts';

export const setUpHandlers: Handlers<typeof setUpRoutes> = {
  leaveDemo: async ({ store, leaveDemo }) => ({ db_path: (await leaveDemo?.()) ?? store.path }),
  whoIsWho: ({ store, demo }) => whoIsWho(store, !demo),
  sayMe: ({ store }, { body }) => saveEdit(store, undefined, () => meChanges(store, body)),
};
