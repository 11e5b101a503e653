import { isObject } from '../../shared/read-json.ts';
import type { Alias, Peer } from '../../shared/rows.ts';
import { parseStored } from '../store/query.ts';

export function metadataOf(peer: Peer): Record<string, unknown> {
  const metadata = parseStored(peer.metadata_json);
  return isObject(metadata) ? metadata : {};
}

/** The peer id that hermes-local-memory makes of a name. */
export function sanitisedId(name: string): string {
  return name.replace(/[^\w-]+/g, '-').replace(/^-+|-+$/g, '') || 'peer-default';
}

/** A peer that a program named after an account, rather than one that a person named. The local terminal is no stranger. */
export function isProvisional(peer: Peer, aliases: readonly Alias[]): boolean {
  const isNamedAfter = ({ alias }: Alias): boolean =>
    alias.includes(':') && !alias.startsWith('cli:') && sanitisedId(alias.replace(':', '-')) === peer.id;
  return /^(telegram|honcho)-/.test(peer.id) || Boolean(metadataOf(peer).external_id) || aliases.some(isNamedAfter);
}

export function isUnverified(peer: Peer, aliases: readonly Alias[]): boolean {
  return isProvisional(peer, aliases) || aliases.some(({ verified }) => !verified);
}
