import { isCodingHost } from '../../../shared/coding-hosts.ts';
import type { ImportLists } from '../../../shared/schemas/imports.ts';
import type { Peer } from '../../../shared/schemas/rows.ts';
import { idIn } from '../../../shared/schemas/sharing.ts';
import { redactSecrets } from '../../../shared/text/secrets.ts';
import { foldCase, quoted } from '../../../shared/text/text.ts';
import {
  agentName,
  agentPeerId,
  codingAgentPeer,
  importedPeer,
  LOCAL_ACCOUNT,
  LOCAL_NAME,
  localUserId,
} from '../../review/identity/accounts.ts';
import type { Store } from '../../store/store.ts';
import { hermesHomeOf } from '../../store/tables/memos.ts';
import { allAgents, resolvePeer } from '../../store/tables/peers.ts';
import { DEFAULT_PROFILE } from '../hermes/homes.ts';
import { nameFrom, pairOf } from '../peers.ts';
import type { Report } from '../source.ts';
import type { Asked, Collection } from './memory.ts';

/** What the MCP memory server's own prompt calls the user, and the like. */
const THE_USER = /^(?:(?:default|the)[_ -]?)?user$/i;

const CHOOSING_AGENT = 'For another, such as claude-code, give it as the assistant peer (--assistant-peer).';
const MERGING_AGENT = 'If yours has another name, merge the two on its page in Peers.';

export interface Casting extends Asked {
  source: string;
  store: Store;
  report: Report;
  /** Whether an earlier import took another of the source's names for this peer. */
  goesByAnother: (peerId: string, name: string) => boolean;
}

/** Of the source's names, the one that stands for a peer: the one that is meant, or else the only one. */
function chosen(names: string[], ...tests: ((name: string) => boolean)[]): string | undefined {
  return tests.flatMap((test) => names.filter(test))[0] ?? (names.length === 1 ? names[0] : undefined);
}

/** The agent that the store knows best. `ai` is the alias of the first that ever had a conversation. */
function usualAgent(store: Store, others: Set<string | undefined>): Peer | undefined {
  const [hermes, first] = [agentPeerId(store, DEFAULT_PROFILE), 'ai'].map((name) => resolvePeer(store, name));
  const likeliest = hermes && hermesHomeOf(store, hermes.id) ? [hermes, first] : [first, hermes];
  return [...likeliest, ...allAgents(store)].find((peer) => peer?.kind === 'ai' && !others.has(peer.id));
}

export function agentsNamedIn({ memories, teams = [] }: Collection): string[] {
  const readers = memories.flatMap(({ shares = [] }) => shares.flatMap((share) => idIn(share, 'agent') ?? []));
  const members = teams.flatMap((team) => team.members);
  return [...new Set([...memories.flatMap(({ agent }) => agent ?? []), ...readers, ...members])];
}

/** Says which peer each of a source's names is, and gathers the rows of those that are used. */
export class Cast {
  private readonly peers = new Map<string, ImportLists['peers'][number]>();
  private readonly user: { id: string; name: string | undefined };
  private readonly assistant: { id: string; name: string | undefined };

  constructor(
    private readonly casting: Casting,
    collection: Collection,
  ) {
    this.user = this.findUser(collection);
    this.assistant = this.findAssistant(collection);
    pairOf({ userPeer: this.user.id, assistantPeer: this.assistant.id });
  }

  person(name: string | undefined): string {
    return this.enter(name === undefined || name === this.user.name ? this.user.id : this.own(name, 'human'), 'human');
  }

  agent(name: string | undefined): string {
    return this.enter(
      name === undefined || name === this.assistant.name ? this.assistant.id : this.own(name, 'ai'),
      'ai',
    );
  }

  /** In a store that does not know who sits at the terminal, a new user does, so that their next chat is told. */
  rows(): Pick<ImportLists, 'peers' | 'aliases'> {
    const { store, source } = this.casting;
    const { id } = this.user;
    const isLocal = this.peers.has(id) && !resolvePeer(store, id) && !resolvePeer(store, localUserId(store));
    const aliases = isLocal ? [LOCAL_ACCOUNT, 'user'].filter((alias) => !resolvePeer(store, alias)) : [];
    return {
      peers: [...this.peers.values()],
      aliases: aliases.map((alias) => ({ alias, peer_id: id, source, confidence: 1, verified: true })),
    };
  }

  private enter(id: string, kind: 'human' | 'ai'): string {
    if (this.peers.has(id)) return id;
    const { store, source, report, assistantPeer } = this.casting;
    const isUnnamed = id === localUserId(null) || id === DEFAULT_PROFILE;
    const newName = isUnnamed ? { human: LOCAL_NAME, ai: agentName(id) }[kind] : nameFrom(id);
    const known = resolvePeer(store, id);
    this.peers.set(id, { id, display_name: known?.display_name ?? newName, kind, metadata: { source } });
    if (kind === 'ai' && !known && id !== assistantPeer && !isCodingHost(id)) {
      const runner = isUnnamed ? 'Hermes runs under that name' : 'None has run under that name yet';
      report.warn(`${quoted(id)} is a new agent. ${runner}. ${isUnnamed ? CHOOSING_AGENT : MERGING_AGENT}`);
    }
    return id;
  }

  /** A name's own peer. A person is never filed under an agent of the same name, nor the reverse. */
  private own(written: string, kind: 'human' | 'ai'): string {
    const { store, source } = this.casting;
    const name = redactSecrets(written);
    const known = resolvePeer(store, name);
    const other = kind === 'ai' ? this.user : this.assistant;
    const holder = known ?? this.peers.get(name);
    if (name !== other?.id && (holder?.kind ?? kind) === kind && known?.id === importedPeer(store, name)?.id)
      return known?.id ?? name;
    return resolvePeer(store, `${source}-${name}`)?.id ?? `${source}-${name}`;
  }

  private findUser({ people = [], host }: Collection): Cast['user'] {
    const { store, report, userPeer, goesByAnother } = this.casting;
    const local = resolvePeer(store, localUserId(store)) ?? (host ? undefined : importedPeer(store, 'user'));
    const named = userPeer === undefined ? undefined : importedPeer(store, userPeer);
    const meant = userPeer === undefined ? local : named;
    const name = chosen(
      people,
      (one) => one === userPeer,
      (one) => foldCase(one) === foldCase(userPeer ?? meant?.display_name ?? ''),
      (one) => meant !== undefined && resolvePeer(store, one)?.id === meant.id,
      (one) => THE_USER.test(one),
    );
    if (name === undefined) {
      if (people.length > 0)
        report.warn(
          `Which of ${people.slice(0, 10).map(quoted).join(', ')} are you? Give that name as the user peer (--user-peer). Otherwise each is a peer of their own, and you are not told of them.`,
        );
      return { id: named?.id ?? userPeer ?? local?.id ?? localUserId(store), name };
    }
    const free = local && !goesByAnother(local.id, name) ? local : undefined;
    // Among several people, the flag answers which of them the user is.
    const answered = people.length > 1 && foldCase(name) === foldCase(userPeer ?? '') ? free : undefined;
    if (userPeer !== undefined) {
      if (!THE_USER.test(name) && foldCase(name) !== foldCase(userPeer))
        report.warn(`${quoted(name)} is taken to be ${quoted(userPeer)}.`);
      return { id: (named ?? answered)?.id ?? userPeer, name };
    }
    const known = importedPeer(store, name);
    if (known?.kind === 'human') return { id: known.id, name };
    if (THE_USER.test(name)) return { id: local?.id ?? localUserId(store), name };
    if (free || !local)
      report.warn(`${quoted(name)} is taken to be you. If not, give them an id as the user peer (--user-peer).`);
    return { id: free?.id ?? this.own(name, 'human'), name };
  }

  private findAssistant(collection: Collection): Cast['assistant'] {
    const { store, report, assistantPeer } = this.casting;
    const { agents = [], host } = collection;
    const name = chosen(agents, (one) => one === assistantPeer);
    if (assistantPeer !== undefined) return { id: resolvePeer(store, assistantPeer)?.id ?? assistantPeer, name };
    if (host) return { id: codingAgentPeer(store, host), name };
    if (name !== undefined && resolvePeer(store, name)?.kind === 'ai') return { id: this.own(name, 'ai'), name };
    // What the source keeps from one of its agents must not reach it as the usual one.
    const others = agentsNamedIn(collection).filter((other) => !agents.includes(other));
    const usual = usualAgent(store, new Set(others.map((other) => resolvePeer(store, other)?.id)));
    if (!usual) return { id: name === undefined ? agentPeerId(store, DEFAULT_PROFILE) : this.own(name, 'ai'), name };
    const isUsed = collection.memories.some(({ agent }) => agent === undefined || agent === name);
    if (isUsed && (name !== undefined || allAgents(store).length > 1))
      report.warn(`The agent ${quoted(usual.id)} gets these memories. ${CHOOSING_AGENT}`);
    return { id: usual.id, name };
  }
}
