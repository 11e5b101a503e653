import type { Facets } from '../../shared/schemas/browse.ts';
import type { SettingsReply } from '../../shared/schemas/settings.ts';
import { viewBuiltIn } from '../models/built-in/set-up-job.ts';
import { checksEndpointOf } from '../models/checks-endpoint.ts';
import { endpointOf, lastFailureOf } from '../models/embeddings.ts';
import { embeddedBy } from '../recall/meaning/embedder.ts';
import { cached } from '../store/cached.ts';
import { backupsOf } from '../store/safekeeping/backup.ts';
import type { Store } from '../store/store.ts';
import { distinctValues, lastContactOf } from '../store/tables/counts.ts';
import { allAgents } from '../store/tables/peers.ts';
import { allSettings } from '../store/tables/settings.ts';

const factFacets = cached('memory changes', (store) => ({
  kinds: distinctValues(store, 'facts.kind'),
  sources: distinctValues(store, 'facts.source'),
}));

export function facetsOf(store: Store): Facets {
  return { ...factFacets(store), platforms: distinctValues(store, 'sessions.platform') };
}

export function viewSettings(store: Store): SettingsReply {
  const endpoint = endpointOf(store);
  const checks = checksEndpointOf(store);
  return {
    settings: allSettings(store),
    agents: allAgents(store).map(({ id, display_name }) => ({
      id,
      name: display_name,
      last_contact_at: lastContactOf(store, id),
    })),
    embedded: endpoint && embeddedBy(store, endpoint),
    embedding_failure: endpoint && lastFailureOf(endpoint),
    built_in_model: viewBuiltIn(store),
    second_look: checks && { failure: checks.failure, failing: checks.isFailing, relayed: checks.isRelayed },
    backups: backupsOf(store.path),
  };
}
