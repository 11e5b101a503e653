import { setTimeout as sleep } from 'node:timers/promises';
import type { Finding } from '../../../shared/findings/schemas.ts';
import type { Server } from '../../support/server.ts';

/** Every finding, once the server has examined everything. */
export async function findingsOf(server: Server): Promise<Finding[]> {
  await untilScanned(server);
  return (await server.api('listFindings', { query: { limit: -1 } })).items;
}

/** By the status, which leaves the scan to the server's job. */
export async function untilScanned(server: Server): Promise<void> {
  const isBusy = async (): Promise<boolean> => {
    const { preparing, findings } = await server.api('status');
    return preparing !== null || findings.scanning;
  };
  while (await isBusy()) await sleep(100);
}
