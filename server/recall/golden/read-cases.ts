import { MemdeskError, messageOf } from '../../../shared/errors.ts';
import { type GoldenCase, goldenCaseSchema } from '../../../shared/schemas/golden.ts';
import { describeIssues, plainWords } from '../../../shared/text/issues.ts';
import { isObject, readJson } from '../../../shared/text/read-json.ts';
import { plural, quoted } from '../../../shared/text/text.ts';
import { digest } from '../../store/ids.ts';
import type { Store } from '../../store/store.ts';
import { resolvePeer } from '../../store/tables/peers.ts';
import { getSession } from '../../store/tables/sessions.ts';
import { unknownPeerMessage, unknownSessionMessage } from '../../store/tables/unknown-names.ts';

const KNOWN_KEYS = new Set([...Object.keys(goldenCaseSchema.shape), 'expected_contains', 'forbidden_contains']);

/** A line that is a whole object, with another object below it. No single JSON value begins so. */
const JSON_LINES = /^\s*\{.*\}[ \t]*\n\s*\{/;

/** The value in a file of JSON, or the list of values in a file of JSON Lines. */
export function parseCaseFile(text: string): unknown {
  if (text.trim() === '') return [];
  if (!JSON_LINES.test(text)) return readJson(text);
  return text.split('\n').flatMap((line, index) => {
    try {
      return line.trim() === '' ? [] : [readJson(line)];
    } catch (error) {
      throw new MemdeskError('invalid', `Line ${index + 1}: ${messageOf(error).replace('line 1, ', '')}`);
    }
  });
}

/** The same for the same content, so that storing a case twice keeps one. */
export function caseIdOf(content: unknown): string {
  return `case_${digest(JSON.stringify(content)).slice(0, 10)}`;
}

/** Reads one case, a list, or `{"cases": [...]}`, and refuses all of them with every error if one is wrong. */
export function readCases(store: Store, input: unknown): { cases: GoldenCase[]; warnings: string[] } {
  const entries = [isObject(input) && 'cases' in input ? input.cases : input].flat();
  const read = entries.map((entry, index) => {
    const name = `Case ${index + 1}${isObject(entry) && typeof entry.id === 'string' ? ` (${quoted(entry.id)})` : ''}`;
    const { goldenCase, problems } = readCase(store, entry);
    const unknownKeys = isObject(entry) ? Object.keys(entry).filter((key) => !KNOWN_KEYS.has(key)) : [];
    return {
      goldenCase,
      errors: problems.map((problem) => `${name}: ${problem}`),
      warnings: unknownKeys.map((key) => `${name}: the unknown key ${quoted(key)} was ignored.`),
    };
  });
  const errors = read.flatMap((entry) => entry.errors);
  if (errors.length > 0) {
    const more = errors.length > 1 ? ` That is the first of ${plural(errors.length, 'error')}.` : '';
    throw new MemdeskError('invalid', `${errors[0]}${more}`, { errors });
  }
  return { cases: read.flatMap((entry) => entry.goldenCase ?? []), warnings: read.flatMap((entry) => entry.warnings) };
}

function readCase(store: Store, entry: unknown): { goldenCase?: GoldenCase; problems: string[] } {
  if (!isObject(entry)) return { problems: ['it must be an object with a "query".'] };
  const { data, error } = goldenCaseSchema.safeParse(inOwnTerms(entry), { error: plainWords });
  if (error) return { problems: describeIssues(error, '').map((issue) => `${issue.slice(1)}.`) };
  return { goldenCase: data, problems: [...gapsIn(data), ...unknownNamesIn(store, data)] };
}

/** A null is a field left out, a text is a list of one, a count may be in quotes, and each list has two names. */
function inOwnTerms(entry: Record<string, unknown>): object {
  const given = Object.fromEntries(Object.entries(entry).filter(([, value]) => value !== null));
  const listOf = (key: string): unknown[] => [given[key] ?? [], given[`${key}_contains`] ?? []].flat();
  const countOf = (key: string): unknown =>
    typeof given[key] === 'string' && /^\d+$/.test(given[key]) ? Number(given[key]) : given[key];
  const inKeyOrder = [...KNOWN_KEYS].flatMap((key) => (key in given ? [key, given[key]] : []));
  return {
    ...given,
    limit: countOf('limit'),
    min_results: countOf('min_results'),
    id: typeof given.id === 'number' ? String(given.id) : (given.id ?? caseIdOf(inKeyOrder)),
    expected: listOf('expected'),
    forbidden: listOf('forbidden'),
  };
}

function gapsIn({ in: target, query, peer, owner, requester }: GoldenCase): string[] {
  if (target === 'facts') return query.trim() === '' ? ['query must not be blank.'] : [];
  return peer && (owner ?? requester) ? [] : ['a context needs a "peer", and an "owner" or a "requester".'];
}

export function unknownNamesIn(store: Store, { owner, peer, requester, session }: GoldenCase): string[] {
  const peers = [owner, peer, requester].flatMap((name) =>
    name === undefined || resolvePeer(store, name) ? [] : [unknownPeerMessage(store, name)],
  );
  return session === undefined || getSession(store, session) ? peers : [...peers, unknownSessionMessage(session)];
}
