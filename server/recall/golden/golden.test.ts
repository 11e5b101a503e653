import { expect, test } from 'vitest';
import type { GoldenReport } from '../../../shared/schemas/golden.ts';
import { storedCases } from '../../store/tables/golden-cases.ts';
import { Desk, failureOf } from '../../testing/desk.ts';
import { textOf } from '../../testing/text.ts';
import { addCases, judgeRecall, removeCase } from './keep-cases.ts';
import { parseCaseFile, readCases } from './read-cases.ts';
import { runCases } from './run-cases.ts';

function stocked(): Desk {
  const desk = new Desk().peer('scout', 'Scout', 'ai');
  desk.fact('home', 'Ada lives in  Porto');
  desk.fact('old', 'Ada lives in Leeds', { status: 'superseded' });
  desk.fact('ben', 'Ben lives in Graz', { subject_peer_id: 'ben', observer_peer_id: 'scout' });
  return desk;
}

function report({ store }: Desk, cases: unknown): GoldenReport {
  return runCases(store, readCases(store, cases).cases);
}

const HOME = { id: 'home', query: 'lives', expected: 'IN porto', forbidden_contains: ['Leeds'] };
const GRAZ = { query: 'lives', expected_contains: ['Graz'], owner: null };

test.each([
  ['a list', Buffer.from(JSON.stringify([HOME, GRAZ], null, 2))],
  ['an object with cases', Buffer.from(JSON.stringify({ cases: [HOME, GRAZ] }))],
  ['JSON Lines', Buffer.from(`\n${JSON.stringify(HOME)}\n\n${JSON.stringify(GRAZ)}\n`)],
  ['JSON Lines from Windows', Buffer.from(`\ufeff${JSON.stringify(HOME)}\r\n${JSON.stringify(GRAZ)}`, 'utf16le')],
])('cases are read from %s, and match whatever the case and spacing', (_form, bytes) => {
  expect(report(stocked(), parseCaseFile(textOf(bytes)))).toMatchObject({
    cases: 2,
    passed: 2,
    activation_gate: 'GO',
    results: [{ id: 'home', forbidden: ['Leeds'] }, { expected: ['Graz'] }],
  });
});

test('the gate is the first that holds', () => {
  const desk = stocked();
  const half = { query: 'lives', expected: ['Porto', 'Oslo'] };
  expect(report(desk, parseCaseFile('\n')).activation_gate).toBe('NO_GO_NO_GOLDEN_CASES');
  expect(report(desk, [half, { query: 'lives', forbidden: 'Graz' }])).toMatchObject({
    forbidden_hit_count: 1,
    activation_gate: 'NO_GO_GOLDEN_FORBIDDEN_MATCH',
  });
  expect(report(desk, [HOME, half])).toMatchObject({
    failed: 1,
    golden_recall_rate: 0.5,
    mean_expected_hit_rate: 0.75,
    activation_gate: 'WATCH_GOLDEN_RECALL_BELOW_TARGET',
    results: [{ passed: true }, { missing_expected: ['Oslo'] }],
  });
  expect(report(desk, [...Array.from({ length: 19 }, () => HOME), half]).activation_gate).toBe('GO');
});

test.each([
  [{}, 2],
  [{ limit: 1 }, 1],
  [{ limit: '1' }, 1],
  [{ peer: 'telegram:1' }, 1],
  [{ owner: 'scout' }, 1],
  [{ requester: 'sage' }, 1],
  [{ requester: 'sage', peer: 'ben' }, 0],
  [{ requester: 'sage', owner: 'scout' }, 0],
  [{ requester: 'scout', owner: 'sage', peer: 'ada', in: 'context' }, 0],
])('a case with %j sees %i of two facts', (fields, count) => {
  const [result] = report(stocked(), { query: 'lives', ...fields }).results;
  expect(result).toMatchObject({ result_count: count, passed: count > 0 });
});

test('a scope leaves out the facts of other scopes, but not global ones', () => {
  const desk = stocked();
  desk.fact('flat', 'Ada lives above the office', { scope: 'project' });
  const count = (scope: string): unknown => report(desk, { query: 'lives', scope }).results[0]?.result_count;
  expect([count('project'), count('user')]).toEqual([3, 2]);
});

test('every mistake is reported with the case that has it', () => {
  const desk = stocked();
  const cases = [HOME, { id: 'a' }, { query: 'x', owner: 'sag' }, { query: 'x', expected: [3] }, 'x', { query: ' ' }];
  expect(failureOf(() => addCases(desk.store, cases)).details?.errors).toEqual([
    'Case 2 ("a"): query is required.',
    'Case 3: There is no peer or alias "sag". Did you mean "sage"?',
    'Case 4: expected[0] must be text, not 3.',
    'Case 5: it must be an object with a "query".',
    'Case 6: query must not be blank.',
  ]);
  expect(() => addCases(desk.store, [HOME, { ...HOME, query: 'x' }])).toThrow('Two cases have the id "home"');
  expect(storedCases(desk.store)).toEqual([]);
  expect(() => parseCaseFile('{"query": "a"}\n\n{"query" "b"}')).toThrow(/^Line 3: This is not valid/);
  expect(readCases(desk.store, { query: 'x', expect: 'y' }).warnings).toEqual([
    'Case 1: the unknown key "expect" was ignored.',
  ]);
});

test('storing cases again keeps one of each, and one can be removed', () => {
  const { store } = stocked();
  addCases(store, [HOME, GRAZ]);
  addCases(store, [
    { expected_contains: ['Graz'], query: 'lives' },
    { ...HOME, query: 'Porto' },
  ]);
  expect(storedCases(store).map(({ query }) => query)).toEqual(['Porto', 'lives']);
  removeCase(store, 'home');
  expect(storedCases(store)).toHaveLength(1);
  expect(failureOf(() => removeCase(store, 'home')).code).toBe('not_found');
});

test('a stored case whose peer is gone fails and says so', () => {
  const desk = stocked().alias('benny', 'ben');
  addCases(desk.store, { query: 'lives', peer: 'benny', min_results: 0 });
  desk.other.exec(`DELETE FROM peer_aliases WHERE alias = 'benny'`);
  const [result] = runCases(desk.store, storedCases(desk.store)).results;
  expect(result?.passed).toBe(false);
  expect(result?.error).toContain('no peer or alias "benny"');
});

test('a verdict on a context passes or fails as that context shows, and replaces the one before', () => {
  const desk = stocked();
  desk.setCard(['Writes <system> prompts']);
  desk.fact('allergy', 'Has a cat allergy');
  desk.fact('cat', 'Has a cat', { status: 'retracted' });
  const outcomes = (line: { fact_id?: string; text: string }): boolean[] =>
    (['expected', 'forbidden'] as const).map(
      (verdict) => judgeRecall(desk.store, { peer: 'ada', observer: 'sage', query: 'cat', verdict, ...line }).passed,
    );
  expect(outcomes({ fact_id: 'home', text: '- Ada lives in Porto (kind=note)' })).toEqual([true, false]);
  expect(outcomes({ text: '- Writes &lt;system> prompts' })).toEqual([true, false]);
  expect(outcomes({ fact_id: 'cat', text: 'Has a cat' })).toEqual([false, true]);
  expect(storedCases(desk.store)).toHaveLength(3);
});
