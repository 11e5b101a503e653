import type { Change } from '../../../shared/changes/changes.ts';
import { factsOf } from '../../../shared/changes/table.ts';
import { type Fact, isLive } from '../../../shared/schemas/rows.ts';
import { statementForm } from '../../../shared/text/text.ts';
import { appliedChanges, wordingsOf } from '../../store/ledger/provenance.ts';
import type { Store } from '../../store/store.ts';
import { getFact, liveFactsOf } from '../../store/tables/facts.ts';

export const SUBAGENT_SOURCE = 'subagent';
/** A patch that supersedes more facts than this is a tidying, and says nothing of what replaced what. */
const MOST_GUESSES = 10;

export interface Lineage {
  /** Every text that the fact has had, and those that it replaced. */
  wordings: string[];
  /** The facts that it replaced, and those that they did. */
  replaced: Set<string>;
  /** Facts that were superseded by the patch that added one of those, and replaced facts that are live again. */
  perhapsReplaced: Set<string>;
  /** The texts of a replaced fact that is live again, and of those that it had replaced. */
  revivedWordings: string[];
}

function walkBack(
  store: Store,
  entries: Change[][],
  fact: Fact,
  follows: (id: string) => boolean,
): Omit<Lineage, 'revivedWordings'> {
  const [ids, wordings, perhapsReplaced] = [new Set([fact.id]), new Set<string>(), new Set<string>()];
  // A set visits what is added to it on the way.
  for (const id of ids) {
    const known = getFact(store, id);
    for (const text of [...(known ? [known.content] : []), ...wordingsOf(store, id)]) wordings.add(text);
    const brings = (change: Change): boolean => {
      if (factsOf(change).heir === id) return true;
      // A replacement by a fact that the pair already had adds no row of its own.
      return (
        change.op === 'replace_fact' &&
        change.subject_peer_id === known?.subject_peer_id &&
        statementForm(change.content) === statementForm(known.content)
      );
    };
    for (const changes of entries) {
      const bringing = changes.filter(brings);
      for (const old of bringing.flatMap((change) => factsOf(change).outgoing?.id ?? []))
        if (follows(old)) ids.add(old);
      if (!bringing.some(({ op }) => op === 'add_fact')) continue;
      const superseded = changes.flatMap((change) =>
        change.op === 'set_fact_status' && change.status === 'superseded' ? change.fact_id : [],
      );
      if (superseded.length <= MOST_GUESSES) for (const old of superseded) perhapsReplaced.add(old);
    }
  }
  ids.delete(fact.id);
  return { wordings: [...wordings], replaced: ids, perhapsReplaced };
}

/** What history shows a fact to have been before. One that is live again, in its own row or a new one, stands alone. */
export function lineageOf(store: Store, fact: Fact): Lineage {
  const entries = appliedChanges(store, 'fact_id');
  const isRevived = (id: string): boolean => {
    const old = getFact(store, id);
    if (!old) return false;
    const statement = statementForm(old.content);
    const isTwin = (live: Fact): boolean => live.id !== fact.id && statementForm(live.content) === statement;
    return isLive(old.status) || liveFactsOf(store, old).some(isTwin);
  };
  const sure = walkBack(store, entries, fact, (id) => !isRevived(id));
  const all = walkBack(store, entries, fact, () => true);
  return {
    ...sure,
    perhapsReplaced: new Set([...all.perhapsReplaced, ...all.replaced].filter((id) => !sure.replaced.has(id))),
    revivedWordings: all.wordings.filter((text) => !sure.wordings.includes(text)),
  };
}

/** The session in which each subagent's note was written. Earlier releases recorded none. */
export function sessionsOfNotes(store: Store): Map<string, string> {
  const changes = appliedChanges(store, '"episode"').flat();
  return new Map(
    changes.flatMap((change) =>
      change.op === 'add_fact' && change.session_id ? [[change.fact_id, change.session_id]] : [],
    ),
  );
}
