import { addedNames, isNewFact } from '../../../shared/changes/changes.ts';
import { peersOf } from '../../../shared/changes/table.ts';
import type { Arrival, Proposal, ProposalSummary } from '../../../shared/schemas/proposals.ts';
import { atOnce } from '../../jobs/turns.ts';
import { endpointOf } from '../../models/embeddings.ts';
import { attachmentsOf, changesOf, patchOf, type StoredProposal } from '../../store/ledger/proposals.ts';
import type { Store } from '../../store/store.ts';
import { namesOf } from '../../store/tables/peers.ts';
import { acceptedOf } from '../apply.ts';
import { coverageOf } from '../checks/coverage.ts';
import type { CheckResults } from '../checks/results.ts';
import { namesInShares } from '../sharing/readers.ts';
import { isNewInQueue, type Queued } from '../submit.ts';
import { previewContext } from './preview.ts';
import { requireProposal } from './queue.ts';
import { checkAfresh, reviewDecided, reviewWaiting } from './reviewed-changes.ts';
import { areNoop, assessAll } from './standing.ts';
import { acceptedFlags, summariseClosed, summariseWaiting } from './summary.ts';

const BY_WORDS_ALONE =
  'A new fact is embedded for search only once it is approved, so this preview and the golden cases find it by its words alone.';

type Reviewed = ProposalSummary & Pick<Proposal, 'changes'>;

function whileWaiting(store: Store, results: CheckResults): Reviewed {
  const assessed = assessAll(store, results.changes);
  const summary = summariseWaiting(
    store,
    results.proposal,
    assessed,
    [...acceptedFlags(results).keys()],
    coverageOf(store, assessed),
  );
  return { ...summary, changes: reviewWaiting(store, assessed, results.flags()) };
}

function onceClosed(store: Store, proposal: StoredProposal): Reviewed {
  return {
    ...summariseClosed(store, proposal),
    changes: reviewDecided(store, proposal, changesOf(store, proposal.id)),
  };
}

export function viewProposal(store: Store, id: string): Proposal {
  const results = atOnce(checkAfresh(store, id));
  const { view, waiting } = store.read(() => {
    const isPending = results.proposal.status === 'pending' && !areNoop(store, results.changes);
    const { context, warnings, question_ids } = attachmentsOf(store, id);
    const reviewed = isPending ? whileWaiting(store, results) : onceClosed(store, results.proposal);
    return { view: { ...reviewed, context, warnings, question_ids }, waiting: isPending ? results.changes : null };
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
    context_note: waiting && endpointOf(store) && acceptedOf(waiting).some(isNewFact) ? BY_WORDS_ALONE : null,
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
