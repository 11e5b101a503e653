import type { Facets } from '../../shared/browse.ts';
import type { SettingsReply } from '../../shared/settings.ts';
import { backupsOf } from '../store/backup.ts';
import { distinctValues, lastContactOf } from '../store/counts.ts';
import { allPeers } from '../store/peers.ts';
import { allSettings } from '../store/settings.ts';
import type { Store } from '../store/store.ts';

export function facetsOf(store: Store): Facets {
  return {
    ...store.untilMemoryChanges('fact facets', () => ({
      kinds: distinctValues(store, 'facts.kind'),
      sources: distinctValues(store, 'facts.source'),
    })),
    platforms: distinctValues(store, 'sessions.platform'),
  };
}

export function viewSettings(store: Store): SettingsReply {
  const agents = allPeers(store).filter(({ kind }) => kind === 'ai');
  return {
    settings: allSettings(store),
    agents: agents.map(({ id, display_name }) => ({
      id,
      name: display_name,
      last_contact_at: lastContactOf(store, id),
    })),
    backups: backupsOf(store.path),
  };
}
