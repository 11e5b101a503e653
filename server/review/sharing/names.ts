import { MemdeskError } from '../../../shared/errors.ts';
import { FOR_GROUPS, GLOBAL, idIn, shareOf } from '../../../shared/schemas/sharing.ts';
import { quoted } from '../../../shared/text/text.ts';
import type { Store } from '../../store/store.ts';
import { allAgents, resolvePeer } from '../../store/tables/peers.ts';
import { allRepos, type Repo } from '../../store/tables/repos.ts';
import { allTeams, teamsOf } from '../../store/tables/teams.ts';

export const SHARE_FORMS = 'private, agent:ID, team:ID, project:ID, global, repo or groups';

function unknown(noun: string, name: string, known: string[], ifNone: string): MemdeskError {
  const advice = known.length > 0 ? `Known ones: ${known.join(', ')}.` : ifNone;
  return new MemdeskError('not_found', `There is no ${noun} ${quoted(name)}. ${advice}`);
}

export function requireAgentId(store: Store, name: string): string {
  const peer = resolvePeer(store, name);
  if (peer?.kind === 'ai') return peer.id;
  throw unknown(
    'agent',
    name,
    allAgents(store).map(({ id }) => id),
    'An agent is known once it has connected.',
  );
}

/** Returns its share. */
export function requireTeam(store: Store, kind: 'team' | 'project', id: string): string {
  const known = allTeams(store).flatMap(({ share }) => idIn(share, kind) ?? []);
  if (known.includes(id)) return shareOf(kind, id);
  throw unknown(kind, id, known, 'There are none yet: "memdesk teams create" makes one.');
}

export function requireRepo(store: Store, idOrName: string): Repo {
  const repos = allRepos(store);
  const repo = repos.find(({ id }) => id === idOrName) ?? repos.find(({ name }) => name === idOrName);
  if (repo) return repo;
  throw unknown(
    'repository',
    idOrName,
    repos.map(({ name }) => name),
    'There are none yet: "memdesk import repo" adds one.',
  );
}

/** Whose own a bare `team`, `project` or `repo` means. */
export interface Sharer {
  agentId: string;
  repoId?: string | undefined;
}

function onlyOne(store: Store, kind: 'team' | 'project', { agentId }: Sharer): string {
  const own = teamsOf(store, agentId).filter((share) => idIn(share, kind) !== undefined);
  const [only] = own;
  if (only !== undefined && own.length === 1) return only;
  const known = allTeams(store)
    .map(({ share }) => share)
    .filter((share) => idIn(share, kind) !== undefined);
  const advice =
    known.length > 0 ? `Name one of: ${(own.length > 0 ? own : known).join(', ')}.` : '"memdesk teams" sets one up.';
  throw new MemdeskError('invalid', `${agentId} is in ${only ? 'more than one' : 'no'} ${kind}. ${advice}`);
}

/** A share as it is stored, or `null` for `private`. */
export function resolveShare(store: Store, text: string, sharer: Sharer): string | null {
  const [word = '', ...rest] = text.split(':');
  const [kind, id] = [word.trim().toLowerCase(), rest.join(':').trim()];
  if (id === '' && kind === 'private') return null;
  if (id === '' && (kind === GLOBAL || kind === FOR_GROUPS)) return kind;
  if (kind === 'agent') return shareOf(kind, requireAgentId(store, id));
  if (kind === 'team' || kind === 'project') return id ? requireTeam(store, kind, id) : onlyOne(store, kind, sharer);
  if (kind !== 'repo') throw new MemdeskError('invalid', `${quoted(text)} is not a way to share. Use ${SHARE_FORMS}.`);
  if (id) return shareOf(kind, requireRepo(store, id).id);
  if (sharer.repoId) return shareOf(kind, sharer.repoId);
  throw new MemdeskError(
    'invalid',
    `${sharer.agentId} is not working in a repository. Start it with one, or share another way.`,
  );
}
