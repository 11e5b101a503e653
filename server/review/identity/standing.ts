import type { Alias, Peer } from '../../../shared/schemas/rows.ts';
import { parseStored } from '../../../shared/text/parse-stored.ts';
import { isObject } from '../../../shared/text/read-json.ts';
import { cached } from '../../store/cached.ts';
import { digest } from '../../store/ids.ts';
import type { Store } from '../../store/store.ts';
import { aliasesOf, allPeers, marksOf } from '../../store/tables/peers.ts';

/** A peer, and how sure anyone is of who it is. */
export interface Standing {
  peer: Peer;
  aliases: Alias[];
  owner: boolean;
  /** A program named it after an account, and no person has said who it is. */
  provisional: boolean;
  /** It is provisional, or holds an alias that nobody has verified. */
  unverified: boolean;
}

export function metadataOf(peer: Peer): Record<string, unknown> {
  const metadata = parseStored(peer.metadata_json);
  return isObject(metadata) ? metadata : {};
}

/** The peer id that hermes-local-memory makes of a name. */
export function sanitisedId(name: string): string {
  return name.replace(/[^\w-]+/g, '-').replace(/^-+|(?<!-)-+$/g, '') || 'peer-default';
}

/** The id that hermes-local-memory gives the peer of an account such as `telegram:1001`. */
export function plainIdOf(account: string): string {
  return sanitisedId(account.replace(':', '-'));
}

/** For an account whose plain id could be another's too, as with `irc:a.b` and `irc:a@b`. */
export function distinctIdOf(account: string): string {
  return `${plainIdOf(account)}-${digest(account).slice(0, 8)}`;
}

/** The local terminal has an account too, but whoever sits at it is no stranger. */
function isNamedAfterAccount(peer: Peer, aliases: readonly Alias[]): boolean {
  const isItsSource = ({ alias }: Alias): boolean =>
    alias.includes(':') && !alias.startsWith('cli:') && [plainIdOf(alias), distinctIdOf(alias)].includes(peer.id);
  return /^(telegram|honcho)-/.test(peer.id) || Boolean(metadataOf(peer).external_id) || aliases.some(isItsSource);
}

export function standingOf(store: Store, peer: Peer): Standing {
  const aliases = aliasesOf(store, peer.id);
  const { owner, settled } = marksOf(store, peer.id);
  const provisional = !settled && !owner && isNamedAfterAccount(peer, aliases);
  return { peer, aliases, owner, provisional, unverified: provisional || aliases.some(({ verified }) => !verified) };
}

/** By name. */
export const allStandings = cached('any write', (store): Standing[] =>
  allPeers(store).map((peer) => standingOf(store, peer)),
);

/** The aliases that a question about the peer is about. `user` and `ai` name a role, not an account. */
export function doubtfulAliases({ aliases, provisional }: Standing): Alias[] {
  return aliases.filter(({ verified, source }) => source !== 'builtin' && (provisional || !verified));
}
