import { addedNames, isNewFact } from '../../../shared/changes/changes.ts';
import { kindOf, peersOf } from '../../../shared/changes/table.ts';
import type { Page, PageQuery } from '../../../shared/schemas/paging.ts';
import {
  type Arrival,
  type Flag,
  type Proposal,
  type ProposalStatus,
  type ProposalSummary,
  proposalStatusSchema,
  type ReviewedChange,
} from '../../../shared/schemas/proposals.ts';
import { shorten } from '../../../shared/text/text.ts';
import { endpointOf } from '../../models/embeddings.ts';
import { cached } from '../../store/cached.ts';
import { rejectionStamp } from '../../store/ledger/asks.ts';
import { getEntry } from '../../store/ledger/history.ts';
import {
  attachmentsOf,
  changesOf,
  countChanges,
  listProposalsIn,
  noopPositions,
  patchOf,
  type StoredChange,
  type StoredProposal,
} from '../../store/ledger/proposals.ts';
import { mapPage, slicePage } from '../../store/query.ts';
import type { Store } from '../../store/store.ts';
import { storedCases } from '../../store/tables/golden-cases.ts';
import { namesOf } from '../../store/tables/peers.ts';
import { actorName } from '../actors.ts';
import { acceptedOf } from '../apply.ts';
import { flagsOn, gravityOf } from '../checks/report.ts';
import { namesInShares } from '../sharing/readers.ts';
import { isNewInQueue, type Queued } from '../submit.ts';
import { EXCERPT_LENGTH } from '../titles.ts';
import { previewContext } from './preview.ts';
import { currentChanges, hasBecomeNoop, requireProposal, waitingProposals } from './queue.ts';
import { type Breakage, breakageOf, NO_BREAKAGE, reviewDecided, reviewWaiting } from './reviewed-changes.ts';

export type ProposalFilter = ProposalStatus | 'decided' | 'all';

const RISK_OF_FLAG = 10;
const NOT_EMBEDDED =
  'New text is embedded only once it is approved, so this preview and its checks leave out search by meaning.';

function excerptOf(changes: ReviewedChange[]): string | null {
  const first = changes.find((change) => 'content' in change);
  return first ? shorten(first.content, EXCERPT_LENGTH) : null;
}

function summarise(store: Store, proposal: StoredProposal, waiting: ReviewedChange[]): ProposalSummary {
  const accepted = waiting.filter(({ decision }) => decision === 'accept');
  const flag_keys = accepted.flatMap((change) => change.flag_keys);
  const counts = countChanges(store, proposal.id);
  const entry = proposal.history_id === null ? undefined : getEntry(store, proposal.history_id);
  return {
    ...proposal,
    // The entry's title counts what was written, where the proposal's counts what was asked.
    title: entry?.title ?? proposal.title,
    excerpt: excerptOf(accepted),
    author_name: actorName(store, proposal.author),
    stale: accepted.some(({ conflict }) => conflict !== null),
    undone: Boolean(entry?.undone_by),
    ...counts,
    write_count: entry
      ? counts.accepted_count - noopPositions(store, entry.id).length
      : accepted.filter(({ noop }) => !noop).length,
    flag_count: flag_keys.length,
    flag_keys,
  };
}

/** Judged on every change as proposed, so that deciding does not move a proposal in the list. */
function riskOf(store: Store, changes: StoredChange[], { asProposed }: Breakage): number {
  const riskOfFlag = (flag: Flag | undefined): number => (flag ? gravityOf(flag) * RISK_OF_FLAG : 0);
  const risks = changes.map(({ change, proposed }) => {
    const [gravest] = flagsOn(store, proposed ?? change);
    return riskOfFlag(gravest) + kindOf(proposed ?? change).risk;
  });
  return risks.reduce((most, risk) => Math.max(most, risk), riskOfFlag(asProposed));
}

interface QueueEntry {
  summary: ProposalSummary;
  risk: number;
}

const queueEntryAt = cached(
  'memory changes',
  (store, id: string, breakage: Breakage, _revision: number, _rejectionStamp: string): QueueEntry => {
    const changes = currentChanges(store, id);
    const summary = summarise(store, requireProposal(store, id), reviewWaiting(store, changes, breakage));
    return { summary, risk: riskOf(store, changes, breakage) };
  },
);

function queueEntry(store: Store, { id, revision }: StoredProposal, breakage = NO_BREAKAGE): QueueEntry {
  return queueEntryAt(store, id, breakage, revision, rejectionStamp(store));
}

/** A waiting proposal that the store has caught up with reads as obsolete, even before a writer closes it. */
function withTrueStatus(store: Store, proposal: StoredProposal): StoredProposal {
  return proposal.status === 'pending' && hasBecomeNoop(store, proposal)
    ? { ...proposal, status: 'obsolete' }
    : proposal;
}

export function listProposals(store: Store, filter: ProposalFilter, page: PageQuery): Page<ProposalSummary> {
  const isChecked = (filter === 'pending' || filter === 'all') && storedCases(store).length > 0;
  const checked = isChecked ? waitingProposals(store) : [];
  const breakages = new Map(checked.map((proposal) => [proposal.id, breakageOf(store, proposal)]));
  const entryOf = (proposal: StoredProposal): QueueEntry => queueEntry(store, proposal, breakages.get(proposal.id));
  return store.read(() => {
    if (filter === 'pending') {
      const queue = waitingProposals(store).map(entryOf);
      return slicePage(
        queue.sort((a, b) => b.risk - a.risk).map(({ summary }) => summary),
        page,
      );
    }
    const statuses = proposalStatusSchema.options.filter(
      (status) => filter === 'all' || status === filter || (filter === 'decided' && status !== 'pending'),
    );
    return mapPage(listProposalsIn(store, statuses, page), (stored) => {
      const proposal = withTrueStatus(store, stored);
      return proposal.status === 'pending' ? entryOf(proposal).summary : summarise(store, proposal, []);
    });
  });
}

export function viewProposal(store: Store, id: string): Proposal {
  const breakage = breakageOf(store, requireProposal(store, id));
  const { view, waiting } = store.read(() => {
    const proposal = withTrueStatus(store, requireProposal(store, id));
    const isPending = proposal.status === 'pending';
    const stored = isPending ? currentChanges(store, id) : changesOf(store, id);
    const changes = isPending ? reviewWaiting(store, stored, breakage) : reviewDecided(store, proposal, stored);
    const { context, warnings, question_ids } = attachmentsOf(store, id);
    const summary = summarise(store, proposal, isPending ? changes : []);
    return { view: { ...summary, changes, context, warnings, question_ids }, waiting: isPending ? stored : null };
  });
  const context = waiting
    ? previewContext(
        store,
        waiting.map(({ change }) => change),
        acceptedOf(waiting),
      )
    : view.context;
  const peers = [
    ...view.changes.flatMap((change) => [...peersOf(change), ...(change.proposed ? peersOf(change.proposed) : [])]),
    ...(context ?? []).flatMap((effect) => [effect.subject_peer_id, effect.observer_peer_id]),
  ];
  const obstacle = store.readOnly ? 'read_only' : 'busy';
  return {
    ...view,
    context: context ?? null,
    context_note: waiting && endpointOf(store) && acceptedOf(waiting).some(isNewFact) ? NOT_EMBEDDED : null,
    context_unavailable: context ? null : obstacle,
    names: { ...Object.fromEntries(addedNames(view.changes)), ...namesInShares(store), ...namesOf(store, peers) },
  };
}

export function viewArrival(store: Store, receipt: Queued): Arrival {
  const { proposal_id, dropped, question_ids } = receipt;
  return { ...viewProposal(store, proposal_id), queued: isNewInQueue(receipt), dropped, question_ids };
}

export function viewPatch(store: Store, id: string): unknown {
  return patchOf(store, requireProposal(store, id).id);
}
