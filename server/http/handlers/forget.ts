import type { forgetRoutes } from '../../../shared/routes/forget.ts';
import { REVIEWER } from '../../review/draft.ts';
import { forget, previewForget } from '../../review/forget/forget.ts';
import { deleteCopies } from '../../store/safekeeping/copies.ts';
import type { Handlers } from './handler.ts';

export const forgetHandlers: Handlers<typeof forgetRoutes> = {
  previewForget: ({ store }, { query }) => previewForget(store, query),
  forget: ({ store }, { body }) => forget(store, body, REVIEWER),
  deleteBackups: ({ store }, { body }) => ({ deleted: deleteCopies(store.path, body.paths) }),
};
