import { mcpConnections } from '../../../shared/connections.ts';
import type { settingsRoutes } from '../../../shared/routes/settings.ts';
import { viewSettings } from '../../browse/overview.ts';
import { closeObsolete } from '../../review/queue.ts';
import { changeSettings } from '../../review/settings.ts';
import { statusOf } from '../../review/status.ts';
import { backUp } from '../../store/backup.ts';
import type { Handlers } from './handler.ts';

export const settingsHandlers: Handlers<typeof settingsRoutes> = {
  status({ store, demo }) {
    closeObsolete(store);
    return { ...statusOf(store), demo };
  },
  settings: ({ store }) => viewSettings(store),
  editSettings({ store }, { body }) {
    changeSettings(store, body);
    return viewSettings(store);
  },
  connections: ({ store, demo }) => ({
    clients: mcpConnections({
      node: process.execPath,
      script: process.argv[1] ?? '',
      db: demo ? undefined : store.path,
      isWindows: process.platform === 'win32',
    }),
  }),
  backUp: async ({ store }) => ({ path: await backUp(store.db, store.path, 'manual') }),
};
