import type { settingsRoutes } from '../../../shared/routes/settings.ts';
import { hermesStatus } from '../../agent/hermes-status.ts';
import { viewSettings } from '../../browse/overview.ts';
import { ownProgram } from '../../hosts/own-command.ts';
import { startSetUp, viewBuiltIn } from '../../models/built-in/set-up-job.ts';
import { sayWhoUses } from '../../review/identity/platforms.ts';
import { closeObsolete } from '../../review/proposals/queue.ts';
import { changeSettings } from '../../review/settings.ts';
import { statusOf } from '../../review/status.ts';
import { slicePage } from '../../store/query.ts';
import { backUp } from '../../store/safekeeping/backup.ts';
import { listCopies, restoreListed } from '../../store/safekeeping/listed-copies.ts';
import { namesakeIds } from '../../store/tables/peers.ts';
import { caughtUp } from './findings.ts';
import type { Handlers } from './handler.ts';

export const settingsHandlers: Handlers<typeof settingsRoutes> = {
  async status(served) {
    const { store, preparation, demo } = served;
    // A reader has no job that scans, so the page's polling drives it. If that fails, Health says why.
    if (store.readOnly) await caughtUp(served).catch(() => {});
    closeObsolete(store);
    const own = { demo, program: ownProgram() };
    return { ...statusOf(store, preparation), hermes: hermesStatus(store), namesakes: namesakeIds(store), ...own };
  },
  settings: ({ store }) => viewSettings(store),
  editSettings({ store }, { body }) {
    changeSettings(store, body);
    return viewSettings(store);
  },
  sayWhoUses({ store }, { body }) {
    sayWhoUses(store, body.name, body.used_by === 'owner');
    return hermesStatus(store);
  },
  setUpBuiltInModel({ store }) {
    startSetUp(store);
    return viewBuiltIn(store);
  },
  backUp: async ({ store }) => ({ path: await backUp(store.db, store.path, 'manual') }),
  listBackups: ({ store }, { query }) => slicePage(listCopies(store), query),
  restoreBackup: ({ store }, { body }) => restoreListed(store, body),
};
