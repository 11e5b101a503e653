import { callerOf, conversationSchema } from '../../agent/caller.ts';
import { claim } from '../../agent/claims.ts';
import { scanInPassing } from '../../review/findings/scan.ts';
import { createStore } from '../../store/connection/open.ts';
import { FACTS_IN_TIME } from './facts-in-time.ts';
import { HOME_CONVERSATIONS } from './home-conversations.ts';
import { OLD_FAULTS } from './old-faults.ts';
import { PAST_UPKEEP } from './past-upkeep.ts';
import { play } from './play.ts';
import { SECOND_LOOKS } from './second-looks.ts';
import { LIVE_CLAIM, SHARING } from './sharing.ts';
import { StoryClock } from './story-clock.ts';
import { WAITING_UPKEEP } from './waiting-upkeep.ts';
import { WORK_CONVERSATIONS } from './work-conversations.ts';

const STORY = [
  ...HOME_CONVERSATIONS,
  ...WORK_CONVERSATIONS,
  ...PAST_UPKEEP,
  ...WAITING_UPKEEP,
  ...SHARING,
  ...FACTS_IN_TIME,
  ...OLD_FAULTS,
  ...SECOND_LOOKS,
].toSorted((a, b) => b.daysAgo - a.daysAgo || a.hour - b.hour);

/** Creates the sample store at `path`, by living through a story that ended yesterday. */
export function buildDemo(path: string): void {
  const clock = new StoryClock();
  const store = createStore(path, () => clock.now());
  try {
    // One transaction, so that the disk is synced once rather than for every message.
    store.write(() => {
      for (const scene of STORY) play({ store, clock }, scene);
      clock.goToPresent();
      const { agent, topic } = LIVE_CLAIM;
      claim(store, callerOf(store, conversationSchema.parse({ session_id: 'today', agent })), topic);
    });
    scanInPassing(store);
  } finally {
    store.close();
  }
}
