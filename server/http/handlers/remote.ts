import type { remoteRoutes } from '../../../shared/routes/remote.ts';
import { viewReminder } from '../../hosts/hermes/reminder/state.ts';
import { publicAddress } from '../public-address.ts';
import type { Handlers } from './handler.ts';

export const remoteHandlers: Handlers<typeof remoteRoutes> = {
  access: ({ store }, { door }) => ({
    public_url: publicAddress(store, door.publicUrl),
    from_flag: door.publicUrl !== undefined,
    token_fixed: door.token.isFixed,
  }),
  changeToken: (_served, { door }) => ({ token: door.token.change() }),
  reminder: ({ store }) => viewReminder(store),
};
