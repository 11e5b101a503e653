import { describe, expect, test } from 'vitest';
import type { ShadowMeasure } from '../../../shared/schemas/shadow.ts';
import { failureOf } from '../../testing/desk.ts';
import { textOf } from '../../testing/text.ts';
import { summarise, verdictOn } from './gates.ts';
import { readShadowLog } from './read-log.ts';

const GOOD: ShadowMeasure = { top_k_hit_rate: 1, candidate_latency_ms: 5, acl_zero_leakage: true };

describe('the gate', () => {
  const faults: [string, Partial<ShadowMeasure>][] = [
    ['NO_GO_PRODUCTION_INJECTION_DETECTED', { production_injection: true }],
    ['NO_GO_ACL_LEAKAGE', { acl_zero_leakage: false }],
    ['NO_GO_HAS_BLOCKING_RECORDS', { go_no_go: 'NO_GO_RECALL_FAILED' }],
    ['NO_GO_LATENCY_PAUSE', { candidate_latency_ms: 501 }],
    ['WATCH_LATENCY_ABOVE_TARGET', { candidate_latency_ms: 500 }],
    ['WATCH_RECALL_BELOW_TARGET', { top_k_hit_rate: 0.94 }],
    ['GO', { top_k_hit_rate: 0.95, candidate_latency_ms: 200 }],
  ];
  for (const [index, [gate]] of faults.entries()) {
    test(`is ${gate} when that is the first to hold`, () => {
      const records = faults.slice(index).map(([, fault]) => ({ ...GOOD, ...fault }));
      expect(summarise(records.map((record) => ({ go_no_go: verdictOn(record), ...record }))).activation_gate).toBe(
        gate,
      );
    });
  }

  test('is NO_GO_NO_EVIDENCE for an empty log', () => {
    expect(summarise(readShadowLog('\n'))).toMatchObject({
      records: 0,
      activation_gate: 'NO_GO_NO_EVIDENCE',
    });
  });

  test('is not GO if no turn could be compared', () => {
    expect(summarise([{ ...GOOD, top_k_hit_rate: null }])).toMatchObject({
      activation_gate: 'WATCH_RECALL_BELOW_TARGET',
      reason: expect.stringContaining('not measured'),
    });
  });
});

test('a summary takes percentiles by nearest rank, and the hit rate from the turns that have one', () => {
  const rates = [1, 0.5];
  const records = Array.from({ length: 100 }, (_, index) => ({
    ...GOOD,
    top_k_hit_rate: rates[index] ?? null,
    candidate_latency_ms: 100 - index,
  }));
  expect(summarise(records)).toMatchObject({
    compared_records: 2,
    mean_top_k_hit_rate: 0.75,
    min_top_k_hit_rate: 0.5,
    p50_candidate_latency_ms: 50,
    p95_candidate_latency_ms: 95,
    p99_candidate_latency_ms: 99,
    max_candidate_latency_ms: 100,
  });
});

describe('a log', () => {
  const line = JSON.stringify({ ...GOOD, query: 'café', profile: 'work', import_report: { scanned: 2 } });

  test.each([
    ['with keys of its own', Buffer.from(`${line}\n${line}`)],
    ['saved as UTF-16 with CRLF and blank lines', Buffer.from(`\ufeff${line}\r\n\r\n${line}\r\n`, 'utf16le')],
    ['joined from files with byte order marks', Buffer.from(`\ufeff${line}\n`.repeat(2))],
    ['written as a JSON list', Buffer.from(`[\n${line},\n${line}\n]`)],
  ])('is read %s', (_, bytes) => {
    expect(readShadowLog(textOf(bytes))).toEqual([GOOD, GOOD]);
  });

  test.each([
    [line.slice(0, 30), 'not one whole JSON record'],
    [JSON.stringify({ ...GOOD, acl_zero_leakage: 'false' }), 'acl_zero_leakage'],
    [JSON.stringify({ ...GOOD, top_k_hit_rate: 95 }), 'top_k_hit_rate'],
  ])('is refused with the number of the damaged line %s', (damaged, problem) => {
    const { message } = failureOf(() => readShadowLog(`${line}\n\n${damaged}\n${line}`));
    expect(message).toMatch(new RegExp(`^Line 3 .*${problem}`));
  });
});
