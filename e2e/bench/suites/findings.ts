import type { Sandbox } from '../../support/sandbox.ts';
import { plantedFaults } from '../findings/planted.ts';
import { scanSpeed } from '../findings/scan-speed.ts';
import { storedStories } from '../findings/stored-stories.ts';
import { HOW_TO_GET_LOCOMO } from '../locomo/read.ts';
import type { Options } from '../options.ts';
import { NEEDS_STORIES } from '../stories/read.ts';

/** How many faults in stored memory a scan finds, and how many sound facts it reports. */
export async function findings(sandbox: Sandbox, { locomo, stories }: Options): Promise<string[]> {
  return [
    locomo ? await plantedFaults(sandbox, locomo) : HOW_TO_GET_LOCOMO,
    stories ? await storedStories(sandbox, stories) : NEEDS_STORIES,
  ];
}

/** What the first scan costs, and keeping up afterwards. */
export async function scan(sandbox: Sandbox, { locomo }: Options): Promise<string[]> {
  return [locomo ? await scanSpeed(sandbox, locomo) : HOW_TO_GET_LOCOMO];
}
