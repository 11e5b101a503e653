import { keepFlags } from '../../store/ledger/fact-checks.ts';
import type { Store } from '../../store/store.ts';
import { getFacts } from '../../store/tables/facts.ts';
import { isComparedByMeaning } from './likeness.ts';
import { runChecks } from './report.ts';
import { statementOf, wordingOf } from './statements.ts';

/** An agent waits for these. */
const MOST_CHECKED = 50;

/** Checks facts that no person has reviewed, once the write that stored them or their turn is over, and keeps what is found. */
export function checkOnceStored(store: Store, factIds: readonly string[]): void {
  if (factIds.length === 0) return;
  store.afterWrite(() => {
    try {
      store.writeIfFree(() => {
        for (const fact of getFacts(store, factIds.slice(0, MOST_CHECKED))) {
          const statement = statementOf(store, fact);
          const flags = runChecks(store, { texts: [fact.content], statement }, 'memory');
          const keep = (check: 'rules' | 'meaning'): unknown =>
            keepFlags(
              store,
              wordingOf(statement),
              check,
              flags.filter((flag) => (flag.check ?? 'rules') === check),
            );
          keep('rules');
          if (isComparedByMeaning(store, statement)) keep('meaning');
        }
      });
    } catch {
      // The write has happened, and its sender must hear so.
    }
  });
}
