import { parseStored } from '../../../shared/text/parse-stored.ts';
import { isObject } from '../../../shared/text/read-json.ts';
import { digest } from '../../store/ids.ts';
import { getRow } from '../../store/rows.ts';
import type { Store } from '../../store/store.ts';
import { resolvePeer } from '../../store/tables/peers.ts';
import { aliasFor } from './identity-map.ts';

// hermes-local-memory's ids fold case and drop non-ASCII letters, so two Honcho names can ask for the same one.
// The first keeps it, which lets either program continue the other's import. Later names get a suffix.

function slugOf(name: string): string {
  return name
    .replace(/[^\w.-]+/g, '-')
    .replace(/^-+|(?<!-)-+$/g, '')
    .toLowerCase();
}

function originOf(store: Store, table: 'peers' | 'sessions', id: string): unknown {
  const metadata = parseStored(String(getRow(store, table, [id])?.metadata_json));
  return isObject(metadata) ? metadata[table === 'peers' ? 'honcho_peer_name' : 'honcho_session_name'] : undefined;
}

/** Whether an earlier import gave the id to another name. After a merge, only the aliases tell. */
function isAnothersPeer(store: Store, id: string, name: string): boolean {
  const holder = resolvePeer(store, id);
  if (!holder) return false;
  if (holder.id !== id) return resolvePeer(store, aliasFor(name))?.id !== holder.id;
  return (originOf(store, 'peers', id) ?? name) !== name;
}

function isAnothersSession(store: Store, id: string, name: string): boolean {
  return (originOf(store, 'sessions', id) ?? name) !== name;
}

/** Hands out ids. Ask once for each name. */
export function localIds(table: 'peers' | 'sessions', store: Store | null): (name: string) => string {
  const isAnothers = table === 'peers' ? isAnothersPeer : isAnothersSession;
  const given = new Set<string>();
  return (name) => {
    const plain = `honcho-${slugOf(name) || 'unknown'}`;
    if (given.has(plain) || (store && isAnothers(store, plain, name))) return `${plain}-${digest(name).slice(0, 8)}`;
    given.add(plain);
    return plain;
  };
}
