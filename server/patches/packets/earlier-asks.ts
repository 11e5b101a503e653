import { redactSecrets } from '../../../shared/text/secrets.ts';
import { shorten } from '../../../shared/text/text.ts';
import { earlierAsks } from '../../review/proposals/asks.ts';
import type { AskScope, Outcome, StoredAsk } from '../../store/ledger/asks.ts';
import type { Store } from '../../store/store.ts';

const MOST_LISTED_PER_SCOPE = 50;
/** Enough to know it by. One whole summary would leave no room for the other entries. */
const TEXT_LENGTH = 500;

/** Those with a reason first, then the last decided. */
function byUsefulness(a: StoredAsk, b: StoredAsk): number {
  const hasReason = ({ reason }: StoredAsk): number => Number(reason !== null);
  return hasReason(b) - hasReason(a) || (b.decided_at ?? '').localeCompare(a.decided_at ?? '') || b.id - a.id;
}

/** One ask of each proposal, then a second of each, so that wherever the list is cut, a large one has pushed no other out. */
function inTurns(asks: StoredAsk[]): StoredAsk[] {
  const taken = new Map<string, number>();
  const turnOf = ({ proposal_id }: StoredAsk): number => {
    const turn = taken.get(proposal_id) ?? 0;
    taken.set(proposal_id, turn + 1);
    return turn;
  };
  return asks
    .toSorted(byUsefulness)
    .map((ask) => ({ ask, turn: turnOf(ask) }))
    .sort((a, b) => a.turn - b.turn)
    .map(({ ask }) => ask);
}

function entryOf({ proposal_id, op, subject_peer_id, target, text, evidence, outcome, reason }: StoredAsk): object {
  return {
    proposal_id,
    op,
    subject_peer_id,
    target,
    text: shorten(redactSecrets(text), TEXT_LENGTH),
    evidence_message_ids: evidence,
    ...(outcome === 'rejected' && { reason }),
  };
}

/** What is waiting and what was turned down, so that the agent does not ask for it again. */
export function listAsks(
  store: Store,
  scopes: readonly AskScope[],
  alsoRejected: readonly StoredAsk[] = [],
): Record<Outcome, object[]> {
  const list = (outcome: Outcome, others: readonly StoredAsk[]): object[] => {
    const own = scopes.flatMap((scope) => earlierAsks(store, scope, outcome));
    const ids = new Set(own.map(({ id }) => id));
    return inTurns([...own, ...others.filter(({ id }) => !ids.has(id))])
      .slice(0, MOST_LISTED_PER_SCOPE * Math.max(scopes.length, 1))
      .map(entryOf);
  };
  return { pending: list('pending', []), rejected: list('rejected', alsoRejected) };
}
