import { z } from 'zod';
import type { NewFactChange } from '../../../shared/changes/changes.ts';
import { MemdeskError } from '../../../shared/errors.ts';
import { shareOf } from '../../../shared/schemas/sharing.ts';
import { quoted } from '../../../shared/text/text.ts';
import { noticeOf } from '../../recall/claims.ts';
import { refusal, visibleRepoId } from '../../recall/visibility.ts';
import { shareChange } from '../../review/sharing/edits.ts';
import { resolveShare, SHARE_FORMS } from '../../review/sharing/names.ts';
import { submit } from '../../review/submit.ts';
import type { Store } from '../../store/store.ts';
import { getFact } from '../../store/tables/facts.ts';
import { grantsOf } from '../../store/tables/grants.ts';
import { getSetting } from '../../store/tables/settings.ts';
import { teamsOf } from '../../store/tables/teams.ts';
import type { Caller } from '../caller.ts';
import { claim, release } from '../claims.ts';
import { actorOf, outcomeOf, tool } from './tool.ts';

/** In a repository, these are about the work. The other kinds are about the person, and follow them everywhere. */
export const REPOSITORY_KINDS = ['decision', 'convention', 'project'];
const WORK_KINDS = ['note', ...REPOSITORY_KINDS];

export const shareArgument = z
  .string()
  .describe(
    `Who else may read it: ${SHARE_FORMS}. A bare team or project is your only one; groups allows it in group chats.`,
  );

const topic = z
  .string()
  .trim()
  .min(1, 'must not be blank')
  .max(200)
  .describe('A few words that name the work, such as "risk guard"');

/** Sharing and claiming are between the owner's agents, and a stranger has no say in them. */
function requireOwner(caller: Caller): void {
  if (caller.audience.kind !== 'owner') throw refusal(caller);
}

/** A name that is not found is answered with the agent's own teams, and not with everyone's teams and repositories. */
function checkShare(store: Store, caller: Caller, text: string): string | null {
  try {
    return resolveShare(store, text, caller);
  } catch (error) {
    const [, word, id] = /^\s*(team|project|repo)\s*(?::(.*))?$/is.exec(text) ?? [];
    const [kind, name] = [word?.toLowerCase(), id?.trim()];
    if (!(error instanceof MemdeskError) || !kind || (kind === 'repo' && !name)) throw error;
    const own = teamsOf(store, caller.agentId).filter((share) => share.startsWith(`${kind}:`));
    // It is in several, and the error lists only those.
    if (!name && own.length > 0) throw error;
    const problem = name ? `There is no ${kind} ${quoted(name)}.` : `${caller.agentId} is in no ${kind}.`;
    const ids = own.map((share) => share.slice(kind.length + 1));
    const otherwise = kind === 'repo' ? 'A bare "repo" is the one that you work in.' : 'Ask the owner which to name.';
    throw new MemdeskError(error.code, `${problem} ${ids.length > 0 ? `Known ones: ${ids.join(', ')}.` : otherwise}`);
  }
}

function defaultShare(store: Store, caller: Caller, kind: string): string | null {
  const repoId = visibleRepoId(caller);
  if (repoId && WORK_KINDS.includes(kind)) return shareOf('repo', repoId);
  try {
    return resolveShare(store, getSetting(store, 'share_default'), caller);
  } catch (error) {
    // The default may be `team` for an agent that is in none. Its conclusion is then private rather than lost.
    if (error instanceof MemdeskError) return null;
    throw error;
  }
}

export function sharesFor(
  store: Store,
  caller: Caller,
  kind: string,
  asked: string | undefined,
): Pick<NewFactChange, 'shares' | 'shares_by_default'> {
  if (asked !== undefined && asked !== 'private') requireOwner(caller);
  const byDefault = defaultShare(store, caller, kind);
  const share = asked === undefined ? byDefault : checkShare(store, caller, asked);
  const isRepo = share !== null && share === shareOf('repo', caller.repoId ?? '');
  return share === null ? {} : { shares: [share], shares_by_default: isRepo || share === byDefault };
}

export const shareFact = tool({
  name: 'memory_share',
  description:
    "Let other agents read one of your facts, or stop them. Sharing more widely may wait for the owner's review.",
  input: z.object({
    fact_id: z.string().describe('From memory_search or memory_conclude'),
    share: shareArgument,
    revoke: z.boolean().default(false).describe('Take this share back. The share "private" takes back all.'),
  }),
  everyday: true,
  writes: () => true,
  run(store, caller, { fact_id, share, revoke }) {
    requireOwner(caller);
    const fact = getFact(store, fact_id);
    if (fact?.observer_peer_id !== caller.agentId)
      throw new MemdeskError(
        'not_found',
        `You have no fact ${quoted(fact_id)}. Only the agent that remembered a fact may share it, once it is saved.`,
      );
    if (!(revoke && grantsOf(store, fact_id).includes(share))) checkShare(store, caller, share);
    const isRevoked = revoke && share !== 'private';
    const change = shareChange(
      store,
      fact,
      caller,
      isRevoked ? { grant: [], revoke: [share] } : { grant: [share], revoke: [] },
    );
    const delivery = submit(store, { type: 'sharing', changes: [change] }, actorOf(caller), 'policy');
    return { fact_id, shares: grantsOf(store, fact_id), ...outcomeOf(delivery) };
  },
});

export const claimWork = tool({
  name: 'memory_claim',
  description:
    'Say what you are about to work on, so that other agents leave it alone. It lasts 30 minutes; claim again to renew it.',
  input: z.object({ topic }),
  everyday: true,
  writes: () => true,
  run(store, caller, input) {
    requireOwner(caller);
    const standing = claim(store, caller, input.topic);
    const notice = noticeOf(store, standing);
    if (standing.holder_id === caller.holderId) return { claimed: true, ...notice };
    const error = `${notice.holder} has claimed ${quoted(notice.topic)} until ${notice.lapses_at} UTC. Do other work, or try again then.`;
    return { success: false, claimed: false, ...notice, error };
  },
});

export const releaseWork = tool({
  name: 'memory_release',
  description: 'End your claim on a topic when the work is done, or all your claims.',
  input: z.object({ topic: topic.optional() }),
  everyday: true,
  writes: () => true,
  run(store, caller, input) {
    requireOwner(caller);
    return { released: release(store, caller, input.topic) };
  },
});
