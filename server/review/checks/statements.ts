import { type Fact, type Message, pairOf } from '../../../shared/schemas/rows.ts';
import { digest } from '../../store/ids.ts';
import type { Wording } from '../../store/ledger/fact-checks.ts';
import type { Store } from '../../store/store.ts';
import { getMessages, messageIdsAmong } from '../../store/tables/messages.ts';
import type { Statement } from './check.ts';

/** The agent is told the flags, and a stored fact may cite a message that it may not read. */
export function evidenceHeardBy(store: Store, observerId: string, cited: number[]): Message[] {
  const heard = cited.length > 0 ? messageIdsAmong(store, cited, { heard_by: observerId }) : [];
  return getMessages(
    store,
    cited.filter((id) => heard.includes(id)),
  );
}

export function statementOf(store: Store, fact: Fact): Statement {
  const evidence = evidenceHeardBy(store, fact.observer_peer_id, fact.evidence_message_ids);
  return { ...pairOf(fact), factId: fact.id, content: fact.content, evidence };
}

/** What a kept result is about. It stays the same when the fact is approved, or is made to replace another. */
export function wordingOf({ factId, subject_peer_id, observer_peer_id, content, evidence }: Statement): Wording {
  const cited = (evidence ?? []).map(({ id }) => id).toSorted((a, b) => a - b);
  return { fact_id: factId, wording: digest(subject_peer_id, observer_peer_id, content, cited.join()) };
}
