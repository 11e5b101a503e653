import { factsOf } from '../../../shared/changes/table.ts';
import { eveOf } from '../../../shared/dates.ts';
import type { Fact } from '../../../shared/schemas/rows.ts';
import type { ValidityEdit } from '../../../shared/schemas/validity.ts';
import { contentsOf } from '../../store/ledger/history.ts';
import { editsAroundFact, editsOfFact, type Journal } from '../../store/ledger/journal.ts';
import type { Store } from '../../store/store.ts';
import { getFact } from '../../store/tables/facts.ts';
import { isToCome, periodOf, validityOf } from '../../store/tables/validity.ts';
import { giveWay, setValidity } from './dating.ts';

// A replaced fact ends where its successor starts, also once a move is put off, brought forward or called off.

interface Predecessor {
  fact: Fact;
  /** The end that it had before it was replaced. */
  ownEnd: string | null;
}

/** The fact that was made to end at `start` by this one, or by one that this has replaced in turn. */
function predecessorAt(store: Store, heirId: string, start: string, seen = new Set<string>()): Predecessor | undefined {
  seen.add(heirId);
  for (const { historyId } of editsOfFact(store, heirId)) {
    const roles = contentsOf(store, historyId).changes.map(({ change }) => factsOf(change));
    const fact = getFact(store, roles.find(({ heir, outgoing }) => heir === heirId && outgoing)?.outgoing?.id ?? '');
    if (!fact || seen.has(fact.id) || fact.status === 'retracted') continue;
    if (periodOf(store, fact.id).valid_until !== eveOf(start)) return predecessorAt(store, fact.id, start, seen);
    const ending = editsAroundFact(store, fact.id).find(
      (edit) => edit.historyId === historyId && edit.key[1] === 'valid_until',
    );
    const ownEnd = ending ? ending.before?.date : validityOf(store, fact.id).valid_until;
    return { fact, ownEnd: typeof ownEnd === 'string' ? ownEnd : null };
  }
  return undefined;
}

/** Gives a stored fact dates or a pin. The fact that it replaced follows its start. */
export function redate(journal: Journal, factId: string, edit: ValidityEdit): void {
  const { store } = journal;
  const before = periodOf(store, factId).valid_from;
  const predecessor = edit.valid_from === undefined ? undefined : predecessorAt(store, factId, before);
  setValidity(journal, factId, edit);
  const start = periodOf(store, factId).valid_from;
  if (!predecessor || start === before) return;
  const { id, status } = predecessor.fact;
  if (status !== 'active' && isToCome(store, start))
    journal.update('facts', [id], { status: 'active', updated_at: store.now() });
  giveWay(journal, { id, status: 'active' }, start, predecessor.ownEnd);
}

/** For a fact that is taken back. If it had not started, the one that it was to replace goes on. */
export function callOff(journal: Journal, factId: string): void {
  const { store } = journal;
  const { valid_from } = validityOf(store, factId);
  const predecessor = valid_from && isToCome(store, valid_from) && predecessorAt(store, factId, valid_from);
  if (predecessor) setValidity(journal, predecessor.fact.id, { valid_until: predecessor.ownEnd });
}
