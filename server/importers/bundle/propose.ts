import type { Change } from '../../../shared/changes/changes.ts';
import { dayOf } from '../../../shared/dates.ts';
import { LIMITS } from '../../../shared/limits.ts';
import { describeShare, GLOBAL, shareOf } from '../../../shared/schemas/sharing.ts';
import { plural, quoted } from '../../../shared/text/text.ts';
import { assess, batchOf } from '../../review/assess.ts';
import type { Actor, Draft } from '../../review/draft.ts';
import { fingerprintOf } from '../../review/proposals/asks.ts';
import { closeObsolete } from '../../review/proposals/queue.ts';
import { repeatSieve } from '../../review/proposals/repeats.ts';
import { submit } from '../../review/submit.ts';
import { digest } from '../../store/ids.ts';
import type { Store } from '../../store/store.ts';
import { factsMentionedBy, newsDigest, noteNews } from '../../store/tables/bundles.ts';
import { resolvePeer } from '../../store/tables/peers.ts';
import { allTeams, membersOf } from '../../store/tables/teams.ts';
import { zoneOf } from '../../store/tables/validity.ts';
import { Comparison, type Received } from './compare.ts';
import type { Bundle, FactLine, WithdrawalLine } from './format.ts';
import { originOf } from './origin.ts';

export interface BundlePlan {
  /** One, unless the changes are past the limit of a proposal. */
  drafts: Draft[];
  /** The proposals in which some of it is waiting already. */
  waiting_in: string[];
  warnings: string[];
}

/** A bundle is whole, so a fact that it no longer mentions has been deleted or forgotten at its source. */
function linesOf(store: Store, { header, facts }: Bundle): (FactLine | WithdrawalLine)[] {
  const gone = factsMentionedBy(store, header.origin, header.share).filter((id) => !facts.has(id));
  return [...facts.values(), ...gone.map((id) => ({ type: 'revoked' as const, id, relayed: true }))];
}

const peerIdsOf = (change: Received): string[] => [change.subject_peer_id, change.observer_peer_id];

/** Each proposal adds all that its own facts need, so that it can be approved by itself. */
function prerequisites(store: Store, { header, peers }: Bundle, facts: Received[]): Change[] {
  const shared = facts.filter(({ event }) => event === 'shared');
  if (shared.length === 0) return [];
  const { share, team_id, exported_at } = header;
  const needed_by = digest(exported_at, ...shared.map(fingerprintOf));
  const teams = [...(team_id === null ? [] : [{ share: shareOf('team', team_id), team_id: null }]), { share, team_id }];
  const known = [GLOBAL, ...allTeams(store).map((team) => team.share)];
  // A project that is here already may belong to another team.
  const newTeams = known.includes(share) ? [] : teams.filter((team) => !known.includes(team.share));
  const newPeers = [...new Set(shared.flatMap(peerIdsOf))].flatMap((id) =>
    resolvePeer(store, id) ? [] : (peers.get(id) ?? []),
  );
  return [
    ...newPeers.map(
      ({ id, display_name, kind }): Change => ({ op: 'add_peer', peer_id: id, display_name, kind, needed_by }),
    ),
    ...newTeams.map((team): Change => ({ op: 'add_team', ...team, needed_by })),
  ];
}

function* withinLimit(store: Store, bundle: Bundle, facts: Received[], limit: number): Generator<Change[]> {
  for (let start = 0; start < facts.length; ) {
    const most = facts.slice(start, start + limit);
    const room = Math.max(Math.floor(limit / 4), limit - prerequisites(store, bundle, most).length);
    const part = most.slice(0, room);
    yield [...prerequisites(store, bundle, part), ...part];
    start += part.length;
  }
}

function warningsAbout(store: Store, { header: { share }, peers }: Bundle, facts: Received[]): string[] {
  const named = new Set(facts.filter(({ event }) => event === 'shared').flatMap(peerIdsOf));
  const namesakes = [...peers.values()].flatMap(({ id, display_name }) => {
    const here = resolvePeer(store, id);
    return here && named.has(here.id) && here.display_name !== display_name
      ? `The peer ${quoted(id)} is ${quoted(display_name)} in the bundle and ${quoted(here.display_name)} here. Check that they are the same.`
      : [];
  });
  const isUnread = named.size > 0 && share !== GLOBAL && membersOf(store, share).length === 0;
  const advice = `No agent here is in ${describeShare(share, String)} yet. After approval, add some with "memdesk teams".`;
  return isUnread ? [...namesakes, advice] : namesakes;
}

/** What importing the bundle would queue. It only reads. */
export function planBundle(store: Store, bundle: Bundle, limit: number = LIMITS.changes): BundlePlan {
  const { header } = bundle;
  if (header.origin === originOf(store))
    return { drafts: [], waiting_in: [], warnings: ['This bundle was exported from this store.'] };
  const comparison = new Comparison(store, header);
  const alone = batchOf([]);
  const unasked = repeatSieve(store);
  const asked = linesOf(store, bundle)
    .flatMap((line) => comparison.changeFor(line) ?? [])
    .filter((change) => assess(store, change, alone).write !== null)
    .map((change) => ({ change, repeat: unasked(change).dropped[0] }));
  const fresh = asked.flatMap(({ change, repeat }) => (repeat ? [] : change));
  const waiting = asked.flatMap(({ repeat }) => (repeat?.reason === 'already_pending' && repeat.proposal_id) || []);
  const leftOut = Object.entries({
    'forgotten here': comparison.forgotten,
    'rejected before': asked.length - fresh.length - waiting.length,
  }).flatMap(([why, count]) => (count > 0 ? `Left out, as ${why}: ${plural(count, 'change')}.` : []));
  const warnings = [...warningsAbout(store, bundle, fresh), ...comparison.warnings, ...leftOut];
  const reason = `A bundle for ${describeShare(header.share, String)}, exported on ${dayOf(zoneOf(store), header.exported_at)}.`;
  const drafts = [...withinLimit(store, bundle, fresh, limit)].map((changes) => ({
    type: 'bundle',
    changes,
    reason,
    warnings,
    patch: header,
  }));
  return { drafts, waiting_in: [...new Set(waiting)], warnings };
}

/** Queues the bundle for a person, whatever the policy. */
export function proposeBundle(store: Store, bundle: Bundle, actor: Actor): BundlePlan & { proposal_ids: string[] } {
  const { origin, share, exported_at } = bundle.header;
  return store.write(() => {
    for (const line of origin === originOf(store) ? [] : linesOf(store, bundle)) {
      const [event, wording] = line.type === 'fact' ? (['shared', newsDigest(line, line)] as const) : [line.type, null];
      noteNews(store, { origin, share, exported_at, fact_id: line.id, event, wording });
    }
    closeObsolete(store);
    const plan = planBundle(store, bundle);
    return { ...plan, proposal_ids: plan.drafts.map((draft) => submit(store, draft, actor, 'propose').proposal_id) };
  });
}
