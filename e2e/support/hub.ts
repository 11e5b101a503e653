import { join } from 'node:path';
import { type HubServer, startHubServer } from '../../server/testing/built-in/hub-server.ts';
import { test as base } from './fixtures.ts';

/** Every program in the sandbox downloads from a hub on loopback, into a cache of the test's own. */
export const test = base.extend<{ hub: HubServer }>({
  hub: [
    async ({ sandbox }, provide) => {
      const hub = await startHubServer();
      Object.assign(sandbox.env, { HF_ENDPOINT: hub.url, XDG_CACHE_HOME: join(sandbox.folder, 'cache') });
      await provide(hub);
      hub.close();
    },
    // The first run downloads the real model.
    { auto: true, timeout: 600_000 },
  ],
});
