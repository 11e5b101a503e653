import { isNewFact } from '../../../shared/changes/changes.ts';
import { factsOf } from '../../../shared/changes/table.ts';
import { citeInAsks } from '../../store/ledger/asks.ts';
import { changesOf, getProposal, raiseRevision, saveChange } from '../../store/ledger/proposals.ts';
import type { Store } from '../../store/store.ts';
import { type Conclusion, citeMessage } from '../../store/tables/turns.ts';
import { checkOnceStored } from '../checks/stored-facts.ts';

/** An agent concludes in the middle of a turn, before its message exists. This completes the fact once it does. */
export function linkConclusions(store: Store, conclusions: readonly Conclusion[], messageId: number): void {
  checkOnceStored(
    store,
    conclusions.map(({ fact_id }) => fact_id),
  );
  for (const { fact_id, proposal_id } of conclusions) {
    citeMessage(store, fact_id, messageId);
    if (proposal_id === null || getProposal(store, proposal_id)?.status !== 'pending') continue;
    const [stored] = changesOf(store, proposal_id);
    if (!stored || !isNewFact(stored.change) || factsOf(stored.change).heir !== fact_id) continue;
    saveChange(store, proposal_id, { ...stored, change: { ...stored.change, evidence_message_ids: [messageId] } });
    citeInAsks(store, proposal_id, messageId);
    raiseRevision(store, proposal_id);
  }
}
