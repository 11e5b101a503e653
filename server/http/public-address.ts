import { MemdeskError } from '../../shared/errors.ts';
import { publicAddressSchema } from '../../shared/public-address.ts';
import type { Store } from '../store/store.ts';
import { getSetting } from '../store/tables/settings.ts';

export function checkedFlag(given: string | undefined): string | undefined {
  const { data, error } = publicAddressSchema.optional().safeParse(given);
  if (error) throw new MemdeskError('invalid', `--public-url ${error.issues[0]?.message}.`);
  return data;
}

/** The one address besides loopback. The flag outranks the setting, and an empty flag means none. */
export function publicAddress(store: Store, flag: string | undefined): string | null {
  return (flag ?? getSetting(store, 'dashboard.url')) || null;
}

/** Asks each time, so that a change by any process counts from the next request. */
export function followPublicAddress(store: () => Store, flag: string | undefined): () => string | null {
  let known = flag || null;
  const current = (): string | null => {
    try {
      known = publicAddress(store(), flag);
    } catch {
      // The page must still load when the store cannot be read, to tell whoever has the token why.
    }
    return known;
  };
  current();
  return current;
}
