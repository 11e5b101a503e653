import type { Flag } from '../../../shared/schemas/proposals.ts';
import type { Fact } from '../../../shared/schemas/rows.ts';
import { isDismissed } from '../../store/findings/findings.ts';
import { keptFlags } from '../../store/ledger/fact-checks.ts';
import { arrivalOf, keptMark } from '../../store/ledger/unreviewed.ts';
import type { Store } from '../../store/store.ts';
import { gravestFirst, runChecks } from '../checks/report.ts';
import { standingFlags } from '../checks/second-look.ts';
import { statementOf, wordingOf } from '../checks/statements.ts';
import { replacedBy } from '../checks/stored-facts.ts';
import { safetyFlags } from '../checks/text.ts';

/** These are findings of other kinds. */
const OTHER_KINDS = ['secret', 'relative_date', 'repeats_fact', 'outdates_fact'];

/**
 * The flags on a fact that no person has seen. The evidence is read only for one that a policy let in: another
 * program's facts cite their messages too loosely for the rules.
 */
export function unseenFlags(store: Store, fact: Fact): Flag[] {
  const arrival = arrivalOf(store, fact.id);
  if (arrival?.is_reviewed) return [];
  if (arrival?.kind !== 'policy') return safetyFlags([fact.content]);
  const statement = statementOf(store, fact);
  const looks = standingFlags(store, statement, 'second_look');
  // They kept it with its evidence before them, so only a second look has anything to add.
  if (isDismissed(store, keptMark(fact.id))) return gravestFirst(looks);
  const byRules =
    keptFlags(store, wordingOf(statement), 'rules') ??
    runChecks(
      store,
      { texts: [fact.content], statement: { ...statement, replacedId: replacedBy(store, fact.id) } },
      'memory',
    );
  return gravestFirst([...looks, ...byRules]);
}

export function doubtsAmong(flags: readonly Flag[]): Flag[] {
  return flags.filter(({ code }) => !OTHER_KINDS.includes(code));
}
