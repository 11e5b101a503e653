import { messageOf } from '../../shared/errors.ts';
import { STORING_KEPT } from '../hosts/coding/hook/store-event.ts';
import { type Job, runInBackground } from '../jobs/job.ts';
import { embedding } from '../recall/meaning/embedder.ts';
import { INDEXING } from '../recall/search/indexer.ts';
import { storeGone } from '../store/connection/failures.ts';
import type { Store } from '../store/store.ts';
import { note } from './output.ts';

/** Jobs, each by what is said if it fails. It is called for each connection, since a job may keep state. */
export type Upkeep = () => Record<string, Job>;

/** What every long-lived process does. */
export const indexUpkeep: Upkeep = () => ({
  'The search index could not be updated': INDEXING,
  'New text could not be embedded': embedding(),
  'Turns that a hook kept could not be stored': STORING_KEPT,
});

export function keepUp(store: Store, upkeep: Upkeep): Store {
  for (const [failure, job] of Object.entries(upkeep())) {
    runInBackground(store, job, (error) => {
      // The work starts again on whatever replaces the store, so being cut off is no failure.
      if (messageOf(error) !== storeGone(store.path).message) note(`${failure}: ${messageOf(error)}`);
    });
  }
  return store;
}
