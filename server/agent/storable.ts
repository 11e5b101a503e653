import { redactSecrets } from '../../shared/text/secrets.ts';
import type { Store } from '../store/store.ts';
import { getSetting } from '../store/tables/settings.ts';

/** Text as it may be stored: without credentials, unless that is switched off. */
export function storable(store: Store, text: string): string {
  return getSetting(store, 'capture.redact') ? redactSecrets(text) : text;
}
