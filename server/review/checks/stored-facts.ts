import { factsOf } from '../../../shared/changes/table.ts';
import type { CheckName, Flag } from '../../../shared/schemas/proposals.ts';
import type { Fact } from '../../../shared/schemas/rows.ts';
import { lastSweep } from '../../store/ledger/check-results.ts';
import { keepFlags, type Wording } from '../../store/ledger/fact-checks.ts';
import { contentsOf } from '../../store/ledger/history.ts';
import { editsOfFact } from '../../store/ledger/journal.ts';
import type { Store } from '../../store/store.ts';
import { getFacts } from '../../store/tables/facts.ts';
import { isComparedByMeaning } from './likeness.ts';
import { runChecks } from './report.ts';
import { statementOf, wordingOf } from './statements.ts';

/** An agent waits for these. */
const MOST_CHECKED = 50;

/** The fact that this one was stored in the place of, which it may build on and does outdate. */
export function replacedBy(store: Store, factId: string): string | undefined {
  const insertion = editsOfFact(store, factId).find(({ before }) => before === null);
  const { changes = [] } = insertion ? contentsOf(store, insertion.historyId) : {};
  return changes.map(({ change }) => factsOf(change)).find(({ heir }) => heir === factId)?.outgoing?.id;
}

function resultsOn(
  store: Store,
  fact: Fact,
  needsEvidence: boolean,
): { wording: Wording; check: CheckName; flags: Flag[] }[] {
  const statement = { ...statementOf(store, fact), needsEvidence, replacedId: replacedBy(store, fact.id) };
  const flags = runChecks(store, { texts: [fact.content], statement }, 'memory');
  const checks: CheckName[] = isComparedByMeaning(store, statement) ? ['rules', 'meaning'] : ['rules'];
  return checks.map((check) => ({
    wording: wordingOf(statement),
    check,
    flags: flags.filter((flag) => (flag.check ?? 'rules') === check),
  }));
}

/** Checks facts that no person has reviewed, once the write that stored them or their turn is over, and keeps what is found. */
export function checkOnceStored(store: Store, factIds: readonly string[], { needsEvidence = false } = {}): void {
  if (factIds.length === 0) return;
  store.afterWrite(() => {
    try {
      const sweep = lastSweep(store);
      const results = store.read(() =>
        getFacts(store, factIds.slice(0, MOST_CHECKED)).flatMap((fact) => resultsOn(store, fact, needsEvidence)),
      );
      if (results.length === 0) return;
      store.writeIfFree(() => {
        // A flag may quote what has been forgotten meanwhile.
        if (lastSweep(store) === sweep)
          for (const { wording, check, flags } of results) keepFlags(store, wording, check, flags);
      });
    } catch {
      // The write has happened, and its sender must hear so.
    }
  });
}
