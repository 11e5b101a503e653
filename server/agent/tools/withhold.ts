import { isRepoShare, shareOf } from '../../../shared/schemas/sharing.ts';
import { isObject } from '../../../shared/text/read-json.ts';
import type { Scope } from '../../recall/scope.ts';
import type { Store } from '../../store/store.ts';
import { grantsOf } from '../../store/tables/grants.ts';

/** Keys under which a list of strings is the lines of a card. */
const CARD_KEY = /card|^diff$/;

export function isNoteForAnotherRepo(store: Store, repoId: string | undefined, factId: unknown): boolean {
  if (!repoId || typeof factId !== 'string') return false;
  const shares = grantsOf(store, factId);
  return shares.length > 0 && shares.every((share) => isRepoShare(share) && share !== shareOf('repo', repoId));
}

/**
 * Any tool's result without the rows that others have claimed, or that are notes for another repository.
 * It works on the finished result, so that no packet can forget to.
 */
export function withheldFrom(store: Store, { requester, withheld }: Scope, result: object): object {
  const repoId = requester?.repoId;
  if (!withheld?.isNeeded && !repoId) return result;
  const isClaimed = (text: unknown): boolean => typeof text === 'string' && Boolean(withheld?.withholds(text));
  const isWithheld = (item: unknown, isCard: boolean): boolean => {
    if (!isObject(item)) return isCard && isClaimed(item);
    // Reflecting marks a window as read, so one with a gap in it waits whole.
    const rows: unknown[] = Array.isArray(item.message_window) ? item.message_window : [];
    return (
      rows.some((row) => isWithheld(row, false)) ||
      isClaimed(item.content ?? item.text) ||
      isNoteForAnotherRepo(store, repoId, item.fact_id ?? item.id)
    );
  };
  const sift = (value: unknown, isCard: boolean): unknown => {
    if (Array.isArray(value)) return value.filter((item) => !isWithheld(item, isCard)).map((item) => sift(item, false));
    return isObject(value) ? siftEach(value, isCard) : value;
  };
  // Why a write was dropped may quote a stored fact.
  const explanation = (text: unknown): unknown =>
    isClaimed(text) ? 'See status. The details concern work that another agent has claimed.' : text;
  const siftEach = (value: object, isCard: boolean): object =>
    Object.fromEntries(
      Object.entries(value).map(([key, inner]) => [
        key,
        key === 'message' ? explanation(inner) : sift(inner, isCard || CARD_KEY.test(key)),
      ]),
    );
  return siftEach(result, false);
}
