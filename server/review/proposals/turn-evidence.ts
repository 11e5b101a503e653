import { isNewFact } from '../../../shared/changes/changes.ts';
import { factsOf } from '../../../shared/changes/table.ts';
import { citeInAsks } from '../../store/ledger/asks.ts';
import { changeAt, changesOf, getProposal, raiseRevision, saveChange } from '../../store/ledger/proposals.ts';
import type { Store } from '../../store/store.ts';
import { getFact } from '../../store/tables/facts.ts';
import { type Conclusion, citeMessage } from '../../store/tables/turns.ts';
import { sharesAWord } from '../checks/drawn-from.ts';
import { isEnglish } from '../checks/language/is-english.ts';
import { checkOnceStored } from '../checks/stored-facts.ts';

/**
 * An agent concludes in the middle of a turn, before its message exists. This completes the fact once it does.
 * With no message, the turn was lost, and the fact is flagged for that.
 */
export function linkConclusions(store: Store, conclusions: readonly Conclusion[], messageId: number | null): void {
  checkOnceStored(
    store,
    conclusions.map(({ fact_id }) => fact_id),
    { needsEvidence: messageId === null },
  );
  if (messageId === null) return;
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

/** False only if it has no word in common with the turn, which in two languages would prove nothing. */
export function mayComeFrom(
  store: Store,
  { fact_id, proposal_id }: Conclusion,
  turn: { user: string; assistant: string },
): boolean {
  const fact = getFact(store, fact_id) ?? changeAt(store, proposal_id ?? '', 1);
  if (!fact || !('content' in fact) || !isEnglish(fact.content) || !isEnglish(turn.user)) return true;
  return sharesAWord(fact.content, `${turn.user}\n${turn.assistant}`);
}
