import { MemdeskError } from '../../../shared/errors.ts';
import {
  type CaseResult,
  type GoldenCase,
  goldenCaseSchema,
  type JudgedRecall,
} from '../../../shared/schemas/golden.ts';
import { lightForm, quoted } from '../../../shared/text/text.ts';
import type { Store } from '../../store/store.ts';
import { deleteCase, saveCase } from '../../store/tables/golden-cases.ts';
import { requirePair, requireSession } from '../../store/tables/unknown-names.ts';
import { caseIdOf, readCases } from './read-cases.ts';
import { recalledFor, wordingOf } from './recalled.ts';
import { runCase } from './run-cases.ts';

/** Stores all the cases or none. Each replaces the stored one with its id. */
export function addCases(store: Store, input: unknown): { results: CaseResult[]; warnings: string[] } {
  const { cases, warnings } = readCases(store, input);
  const byId = new Map<string, GoldenCase>();
  for (const goldenCase of cases) {
    if (JSON.stringify(byId.get(goldenCase.id) ?? goldenCase) !== JSON.stringify(goldenCase))
      throw new MemdeskError('invalid', `Two cases have the id ${quoted(goldenCase.id)}. Give each its own.`);
    byId.set(goldenCase.id, goldenCase);
  }
  store.write(() => {
    for (const goldenCase of byId.values()) saveCase(store, goldenCase);
  });
  return { results: [...byId.values()].map((goldenCase) => runCase(store, goldenCase)), warnings };
}

/** Stores a verdict on a line as a case that builds the same context. It replaces an earlier verdict on that line. */
export function judgeRecall(store: Store, judged: JudgedRecall): CaseResult {
  return store.write(() => {
    const { subject_peer_id: peer, observer_peer_id: owner } = requirePair(store, judged);
    const session = judged.session ? requireSession(store, judged.session).id : undefined;
    const turn = { in: 'context', peer, owner, session, query: judged.query ?? '' };
    const text = wordingOf(store, judged).trim();
    if (text === '') throw new MemdeskError('invalid', 'That line is blank. Choose one with words in it.');
    const wording = lightForm(text);
    const id = caseIdOf([turn, wording]);
    const draft = goldenCaseSchema.parse({ id, ...turn, [judged.verdict]: [text], min_results: 0 });
    // "Has a cat" must not count as recalled because "Has a cat allergy" is.
    const exact = recalledFor(store, draft)
      .map(lightForm)
      .some((line) => line !== wording && line.includes(wording));
    saveCase(store, { ...draft, exact });
    return runCase(store, { ...draft, exact });
  });
}

export function removeCase(store: Store, id: string): GoldenCase {
  const removed = store.write(() => deleteCase(store, id));
  if (removed) return removed;
  throw new MemdeskError('not_found', `There is no golden case ${quoted(id)}. "memdesk golden-recall" lists them.`);
}
