import { type CaseResult, faultsOf, type GoldenReport } from '../../../shared/schemas/golden.ts';
import { plural, shorten } from '../../../shared/text/text.ts';
import { addCases, removeCase } from '../../recall/golden/keep-cases.ts';
import { parseCaseFile, readCases } from '../../recall/golden/read-cases.ts';
import { runCases } from '../../recall/golden/run-cases.ts';
import { storedCases } from '../../store/tables/golden-cases.ts';
import type { Invocation } from '../command.ts';
import { type EncodingFlag, readText } from '../files.ts';
import { advice, note, notePartial, paint, plain, print, table } from '../output.ts';
import { reading, writing } from '../stores.ts';

const QUERY_LENGTH = 50;

const VERDICTS: Record<GoldenReport['activation_gate'], string> = {
  NO_GO_NO_GOLDEN_CASES: 'there are no cases. Name a file with --cases, or store some with "memdesk golden add".',
  NO_GO_GOLDEN_FORBIDDEN_MATCH: 'something forbidden was recalled.',
  WATCH_GOLDEN_RECALL_BELOW_TARGET: 'too few cases pass.',
  GO: 'enough cases pass, and nothing forbidden was recalled.',
};

function resultLines(results: CaseResult[]): string[] {
  const rows = results.map((result) => [
    result.passed ? 'pass' : 'FAIL',
    result.id,
    shorten(result.query, QUERY_LENGTH),
    faultsOf(result).join('; '),
  ]);
  return rows.length > 0 ? [...table(['RESULT', 'ID', 'QUERY', 'WHY'], rows), ''] : [];
}

export async function run(invocation: Invocation<{ cases?: string } & EncodingFlag>): Promise<void> {
  const input =
    invocation.cases === undefined ? undefined : parseCaseFile(await readText(invocation.cases, invocation));
  const report = reading(invocation.db, (store) => {
    if (input === undefined) return runCases(store, storedCases(store));
    const { cases, warnings } = readCases(store, input);
    for (const warning of warnings) note(warning);
    return runCases(store, cases);
  });
  const { results, passed, cases, recall_target, activation_gate: gate } = report;
  print(invocation, report, () => [
    ...resultLines(results),
    `${passed} of ${plural(cases, 'case')} passed. The target is ${recall_target * 100}%.`,
    `${paint(gate === 'GO' ? 'green' : 'red', gate)}: ${advice(VERDICTS[gate])}`,
  ]);
  if (report.partial) notePartial();
  if (gate !== 'GO') process.exitCode = 1;
}

export async function add(invocation: Invocation<EncodingFlag>): Promise<void> {
  const input = parseCaseFile(await readText(invocation.args[0] ?? '', invocation));
  const added = await writing(invocation.db, (store) => addCases(store, input));
  for (const warning of added.warnings) note(warning);
  print(invocation, added, ({ results }) => [...resultLines(results), `Stored ${plural(results.length, 'case')}.`]);
}

export async function remove(invocation: Invocation): Promise<void> {
  const removed = await writing(invocation.db, (store) => removeCase(store, invocation.args[0] ?? ''));
  print(invocation, removed, ({ id }) => [`Removed ${plain(id)}.`]);
}
