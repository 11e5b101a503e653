import { useMemo } from 'react';
import { type Names, withId } from '../../shared/schemas/rows.ts';
import { useStatus } from './status.ts';

export type PeerName = (id: string, displayName: string) => string;

/** Gives the name to show for a peer, which has its id beside it if another peer has that name too. */
export function usePeerName(): PeerName {
  const namesakes = useStatus((status) => status.namesakes);
  return useMemo(() => (id, name) => (namesakes?.includes(id) ? withId(name, id) : name || id), [namesakes]);
}

export function usePeerNames(names: Names): Names {
  const peerName = usePeerName();
  return useMemo(
    () => Object.fromEntries(Object.entries(names).map(([id, name]) => [id, peerName(id, name)])),
    [names, peerName],
  );
}
