import { appendFileSync, statSync } from 'node:fs';
import { MemdeskError, messageOf } from '../../../shared/errors.ts';
import type { ShadowRecord } from '../../../shared/schemas/shadow.ts';
import { formatNumber, plural } from '../../../shared/text/text.ts';
import { type ShadowSummary, summarise } from '../../agent/shadow/gates.ts';
import { incumbentEntries } from '../../agent/shadow/incumbent.ts';
import { readShadowLog } from '../../agent/shadow/read-log.ts';
import { type Replay, replayTurns } from '../../agent/shadow/replay.ts';
import { chosenHome } from '../../importers/hermes/homes.ts';
import { expandPath } from '../../store/connection/location.ts';
import { shadowRecords } from '../../store/tables/shadow-log.ts';
import type { Invocation } from '../command.ts';
import { type EncodingFlag, readText } from '../files.ts';
import { advice, jsonText, note, paint, print } from '../output.ts';
import { reading } from '../stores.ts';

function asLines(records: ShadowRecord[]): string[] {
  return records.map((record) => jsonText(record));
}

function inWords(summary: ShadowSummary): string[] {
  const { activation_gate: gate, records, compared_records } = summary;
  const verdict = [paint('bold', gate), advice(summary.reason)];
  if (records === 0) return verdict;
  const rates = `mean ${summary.mean_top_k_hit_rate?.toFixed(3)}, lowest ${summary.min_top_k_hit_rate?.toFixed(3)}`;
  const latencies = (['p50', 'p95', 'p99', 'max'] as const).map(
    (at) => `${at} ${summary[`${at}_candidate_latency_ms`]?.toFixed(1)} ms`,
  );
  return [
    ...verdict,
    '',
    `${plural(records, 'turn')}, ${formatNumber(compared_records)} with entries to compare`,
    `Hit rate: ${compared_records > 0 ? rates : 'not measured'}`,
    `Latency: ${latencies.join(', ')}`,
    `Turns that leaked: ${summary.acl_leakage_count}; injected: ${summary.production_injection_count}; blocking: ${summary.no_go_count}`,
  ];
}

/** Replacing a file could lose a live log, and adding to one would count turns twice. */
function writeNewLog(name: string, records: ShadowRecord[]): void {
  const path = expandPath(name);
  try {
    if (statSync(path, { throwIfNoEntry: false })?.size) throw new Error('it already exists');
    appendFileSync(
      path,
      asLines(records)
        .map((line) => `${line}\n`)
        .join(''),
      { mode: 0o600 },
    );
  } catch (error) {
    throw new MemdeskError('invalid', `Cannot write ${name} (${messageOf(error)}). Name a new file with --log.`);
  }
}

export function replay(invocation: Invocation<Replay & EncodingFlag & { log?: string; hermesHome?: string }>): void {
  const home = chosenHome(invocation.hermesHome);
  const entries = incumbentEntries(home, invocation.encoding);
  const records = reading(invocation.db, (store) => replayTurns(store, invocation, entries));
  if (records.length === 0)
    note('There are no messages to replay. "memdesk import hermes-sessions" brings in past chats.');
  else if (entries.length === 0)
    note(`${home} has no entries in memories/USER.md or MEMORY.md, so there is no hit rate. Check --hermes-home.`);
  if (invocation.log === undefined || invocation.log === '-') {
    print(invocation, records, asLines);
    return;
  }
  writeNewLog(invocation.log, records);
  note(`Wrote ${plural(records.length, 'turn')} to ${invocation.log}`);
  print(invocation, summarise(records), inWords);
}

export function log(invocation: Invocation): void {
  print(invocation, reading(invocation.db, shadowRecords), asLines);
}

export async function summary(invocation: Invocation<{ log?: string } & EncodingFlag>): Promise<void> {
  const records =
    invocation.log === undefined
      ? reading(invocation.db, shadowRecords)
      : readShadowLog(await readText(invocation.log, invocation, Number.POSITIVE_INFINITY));
  print(invocation, summarise(records), inWords);
}
