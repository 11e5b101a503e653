import type { ImportLists } from '../../shared/schemas/imports.ts';
import { isLive } from '../../shared/schemas/rows.ts';
import { redactEvenDisguised } from '../../shared/text/secrets.ts';
import { quoted, revealHidden } from '../../shared/text/text.ts';
import type { CheckInput } from '../review/checks/check.ts';
import { runChecks } from '../review/checks/report.ts';
import type { Store } from '../store/store.ts';
import type { Report } from './source.ts';

/** More would crowd out an import's other warnings. */
const MOST_NAMED = 20;

/** Each text that would go into a prompt, with what to call it. Its evidence stays in the source. */
function* textsOf({ facts = [], cards = [], summaries = [] }: Partial<ImportLists>): Generator<[string, CheckInput]> {
  for (const fact of facts) {
    const statement = { ...fact, evidence: null, factId: fact.id };
    if (isLive(fact.status)) yield ['fact', { texts: [fact.content, fact.kind], statement }];
  }
  for (const line of cards.flatMap(({ items }) => items)) yield ['card line', { texts: [line] }];
  for (const { content } of summaries) yield ['summary', { texts: [content] }];
}

/**
 * Gives a function that warns of the flags on a batch. An import is a person's own act, so no flag holds a row back.
 * Comparing with memory would take a search for each row, so those checks are left out.
 */
export function flagWarner(store: Store, report: Report): (batch: Partial<ImportLists>) => void {
  const named = new Set<string>();
  return (batch) => {
    for (const [what, input] of textsOf(batch)) {
      if (named.size > MOST_NAMED) return;
      const flags = runChecks(store, input, 'input');
      if (flags.length === 0) continue;
      const text = quoted(revealHidden(redactEvenDisguised(input.texts[0] ?? '')));
      const warning = `Check the ${what} ${text}. ${flags.map(({ message }) => message).join(' ')}`;
      report.warn(
        named.add(warning).size > MOST_NAMED ? `More texts have flags than the ${MOST_NAMED} named.` : warning,
      );
    }
  };
}
