import type { goldenRoutes } from '../../../shared/routes/golden.ts';
import { addCases, judgeRecall, removeCase } from '../../recall/golden/keep-cases.ts';
import { runCases } from '../../recall/golden/run-cases.ts';
import { storedCases } from '../../store/tables/golden-cases.ts';
import type { Handlers } from './handler.ts';

export const goldenHandlers: Handlers<typeof goldenRoutes> = {
  goldenCases: ({ store }) => runCases(store, storedCases(store)),
  addGoldenCases: ({ store }, { body }) => addCases(store, body),
  judgeRecall: ({ store }, { body }) => judgeRecall(store, body),
  removeGoldenCase: ({ store }, { params }) => removeCase(store, params.id),
};
