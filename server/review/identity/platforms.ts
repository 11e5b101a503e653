import { namesIn } from '../../../shared/schemas/settings.ts';
import type { Platform } from '../../../shared/schemas/status.ts';
import type { Store } from '../../store/store.ts';
import { getMemo, setMemo } from '../../store/tables/memos.ts';
import { getSetting, setSetting } from '../../store/tables/settings.ts';

// Platforms that name no sender. The setting says which are the owner's, and a memo which others have been met.

const MET = 'platforms that name no sender';

const metIn = (store: Store): Platform[] => getMemo<Platform[]>(store, MET) ?? [];
const ownIn = (store: Store): string[] => namesIn(getSetting(store, 'owner.platforms'));

/** As the setting can hold it, and a shell can take it. */
export function platformName(platform: string): string {
  return platform.toLowerCase().replace(/[^\w.-]+/g, '_');
}

export function isOwnersPlatform(store: Store, platform: string): boolean {
  return ownIn(store).includes(platformName(platform));
}

export function platformsWithoutSender(store: Store): Platform[] {
  const own = ownIn(store).map((name): Platform => ({ name, used_by: 'owner' }));
  const all = new Map([...metIn(store), ...own].map((platform) => [platform.name, platform]));
  return [...all.values()].sort((a, b) => a.name.localeCompare(b.name));
}

/** Call it inside a write. */
export function noteUnknownPlatform(store: Store, name: string): void {
  const met = metIn(store);
  if (!met.some((platform) => platform.name === name)) setMemo(store, MET, [...met, { name, used_by: 'unknown' }]);
}

export function sayWhoUses(store: Store, platform: string, isOwners: boolean): void {
  const name = platformName(platform);
  store.write(() => {
    const others = ownIn(store).filter((own) => own !== name);
    setSetting(store, 'owner.platforms', [...others, ...(isOwners ? [name] : [])].join());
    // Taken out of the setting later, it is shared, and need not be asked about again.
    setMemo(store, MET, [...metIn(store).filter((met) => met.name !== name), { name, used_by: 'others' }]);
  });
}
