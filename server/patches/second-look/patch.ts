import { MemdeskError } from '../../../shared/errors.ts';
import { LIMITS } from '../../../shared/limits.ts';
import type { Flag } from '../../../shared/schemas/proposals.ts';
import { type Fact, samePair } from '../../../shared/schemas/rows.ts';
import {
  SECOND_LOOK_PACKET,
  SECOND_LOOK_PATCH,
  type SecondLookResult,
  type Verdict,
  verdictSchema,
} from '../../../shared/schemas/second-look.ts';
import { isObject } from '../../../shared/text/read-json.ts';
import { formatNumber } from '../../../shared/text/text.ts';
import type { Statement } from '../../review/checks/check.ts';
import { hasHadSecondLook } from '../../review/checks/second-look.ts';
import { wordingOf } from '../../review/checks/statements.ts';
import { invalid } from '../../review/validation.ts';
import { keepFlags } from '../../store/ledger/fact-checks.ts';
import type { Store } from '../../store/store.ts';
import { getFact } from '../../store/tables/facts.ts';
import { offeredAs } from './due.ts';
import { faultOfSuggestion, flagOf } from './flag.ts';
import { type Judge, mayJudge } from './judge.ts';

type Mode = SecondLookResult['mode'];

/** One entry of `verdicts`. Its `id` and `verdict` are missing unless they have the right form. */
interface Answer {
  id: string | undefined;
  verdict: Verdict | undefined;
  factId: string | undefined;
  reason: unknown;
  suggestion: unknown;
}

interface Accepted {
  id: string;
  verdict: Verdict;
  statement: Statement;
  flags: Flag[];
  suggestionFault: string | null;
}

/** No other text is an id, and none is repeated in a reply. */
const ID = /^[\w-]{1,40}$/;
/** The same words for another agent's fact, so that a reply does not show whether it exists. */
const UNKNOWN_ID = 'Its id is in no packet of yours, or the fact has changed since. Build a new packet.';

function faultOfShape(patch: unknown): string | null {
  if (!isObject(patch)) return 'a patch must be one JSON object, with the keys "schema" and "verdicts"';
  const schema = patch.schema ?? SECOND_LOOK_PATCH;
  if (schema === SECOND_LOOK_PACKET)
    return `that is a packet. Answer it with a patch whose schema is ${SECOND_LOOK_PATCH}`;
  if (schema !== SECOND_LOOK_PATCH) return `schema must be ${SECOND_LOOK_PATCH}`;
  if (!Array.isArray(patch.verdicts)) return 'verdicts must be a list of {id, verdict}';
  if (patch.verdicts.length <= LIMITS.changes) return null;
  return `it has ${formatNumber(patch.verdicts.length)} verdicts, and the limit is ${formatNumber(LIMITS.changes)}. Split it into several`;
}

function answerOf(entry: unknown): Answer {
  const { id, verdict, fact_id, reason, suggestion } = isObject(entry) ? entry : ({} as Record<string, unknown>);
  const text = (value: unknown): string => (typeof value === 'string' ? value.trim() : '');
  const known = verdictSchema.safeParse(text(verdict).toLowerCase()).data;
  return {
    id: ID.test(text(id)) ? text(id) : undefined,
    verdict: known,
    factId: known === 'repeats' || known === 'outdates' ? text(fact_id) : undefined,
    reason,
    suggestion: suggestion === '' ? undefined : (suggestion ?? undefined),
  };
}

/** The ids that were given two different verdicts. */
function contradicted(answers: Answer[]): Set<string | undefined> {
  const valid = answers.filter(({ verdict }) => verdict);
  const last = new Map(valid.map((answer) => [answer.id, answer]));
  const differs = ({ id, verdict, factId }: Answer): boolean =>
    last.get(id)?.verdict !== verdict || last.get(id)?.factId !== factId;
  return new Set(valid.filter(differs).map(({ id }) => id));
}

function targetOf(store: Store, judge: Judge, statement: Statement, factId: string): Fact | undefined {
  const fact = factId === statement.factId ? undefined : getFact(store, factId);
  return fact?.status === 'active' && samePair(fact, statement) && !judge.isKeptFrom?.(fact.content, fact.id)
    ? fact
    : undefined;
}

/** The verdict as it will be kept, or why it is dropped. */
function weigh(store: Store, judge: Judge, { id, verdict, factId, reason, suggestion }: Answer): Accepted | string {
  if (!id) return 'It needs the id of an item, copied exactly.';
  if (!verdict) return `Its verdict must be one of ${verdictSchema.options.join(', ')}.`;
  const offered = offeredAs(store, id);
  if (!offered || !mayJudge(store, judge, offered, offered.statement.evidence ?? [])) return UNKNOWN_ID;
  const { statement } = offered;
  if (hasHadSecondLook(store, statement)) return 'This fact has had its second look, and the first verdict stands.';
  if (verdict === 'ok') return { id, verdict, statement, flags: [], suggestionFault: null };
  // Its turn is not stored yet, or it came from a file or another store.
  if (verdict === 'unsupported' && !statement.evidence?.length && !statement.needsEvidence)
    return 'It has no turns to be judged by, so it cannot be unsupported. Compare it only with its related facts.';
  const target = factId === undefined ? undefined : targetOf(store, judge, statement, factId);
  if (factId !== undefined && !target)
    return 'Its fact_id must be the id of one of its related facts that is still active.';
  const suggestionFault = suggestion === undefined ? null : faultOfSuggestion(suggestion, statement.content);
  const wording = typeof suggestion === 'string' && !suggestionFault ? suggestion : undefined;
  return { id, verdict, statement, flags: [flagOf(verdict, reason, target, wording)], suggestionFault };
}

function emptyResult(mode: Mode, errors: string[] = []): SecondLookResult {
  return {
    mode,
    schema: SECOND_LOOK_PATCH,
    validation: { valid: errors.length === 0, errors, warnings: [] },
    kept: [],
    dropped: [],
  };
}

function takeVerdicts(store: Store, judge: Judge, answers: Answer[], mode: Mode): SecondLookResult {
  const result = emptyResult(mode);
  const [torn, done] = [contradicted(answers), new Set<string | undefined>()];
  for (const [index, answer] of answers.entries()) {
    if (answer.verdict && done.has(answer.id)) continue;
    const outcome =
      answer.id && torn.has(answer.id) ? 'Its id has two verdicts that differ.' : weigh(store, judge, answer);
    if (typeof outcome === 'string') {
      result.dropped.push({ index, id: answer.id ?? null, message: outcome });
      continue;
    }
    const { id, verdict, statement, flags, suggestionFault } = outcome;
    if (mode === 'apply') keepFlags(store, wordingOf(statement), 'second_look', flags);
    if (suggestionFault)
      result.validation.warnings.push(`verdicts[${index}].suggestion ${suggestionFault}, so it was left out`);
    result.kept.push({ id, verdict });
    done.add(id);
  }
  return result;
}

/** Keeps each good verdict and reports each bad one. It throws if the patch has the wrong shape, and changes no memory. */
export function applyVerdicts(store: Store, judge: Judge, patch: unknown, mode: Mode): SecondLookResult {
  const fault = faultOfShape(patch);
  if (fault) throw invalid('The patch is not valid, so nothing was stored', [fault]);
  const answers = (patch as { verdicts: unknown[] }).verdicts.map(answerOf);
  const take = (): SecondLookResult => takeVerdicts(store, judge, answers, mode);
  return mode === 'apply' ? store.write(take) : store.read(take);
}

/** The same for a command or a tool, to which a patch of the wrong shape is a result and not a failure. */
export function runVerdicts(store: Store, judge: Judge, patch: unknown, mode: Mode): SecondLookResult {
  try {
    return applyVerdicts(store, judge, patch, mode);
  } catch (error) {
    if (error instanceof MemdeskError && error.details?.errors) return emptyResult(mode, error.details.errors);
    throw error;
  }
}
