import { appendFileSync, existsSync, readFileSync, rmSync } from 'node:fs';
import type { CodingHost } from '../../../../shared/coding-hosts.ts';
import type { HookFailure } from '../../../../shared/schemas/connections.ts';
import { parseStored } from '../../../../shared/text/parse-stored.ts';
import { redactSecrets } from '../../../../shared/text/secrets.ts';
import { shorten } from '../../../../shared/text/text.ts';
import { DAY_MS, toTimestamp } from '../../../../shared/time.ts';
import { makeFolderFor, stateFile, writeWhole } from './state-folder.ts';

// A hook that fails says nothing to its host, so it leaves a line here for `doctor` and the dashboard.

const SHOWN_DAYS = 7;
const MOST_LINES = 200;
const MESSAGE_LENGTH = 1_000;

type Line = Omit<HookFailure, 'count'>;

const logOf = (db: string): string => stateFile(db, 'failures.jsonl');

function linesIn(log: string): string[] {
  return existsSync(log) ? readFileSync(log, 'utf8').split('\n').filter(Boolean) : [];
}

export function logFailure(db: string, host: CodingHost | null, message: string): void {
  const log = logOf(db);
  const line: Line = { host, message: shorten(redactSecrets(message), MESSAGE_LENGTH), at: toTimestamp(new Date()) };
  const earlier = linesIn(log);
  if (earlier.length >= 2 * MOST_LINES) writeWhole(log, `${earlier.slice(-MOST_LINES).join('\n')}\n`);
  makeFolderFor(log);
  appendFileSync(log, `${JSON.stringify(line)}\n`, { mode: 0o600 });
}

/** Each of the last week's failures once, the latest first. */
export function hookFailures(db: string): HookFailure[] {
  const since = toTimestamp(new Date(Date.now() - SHOWN_DAYS * DAY_MS));
  const failures = new Map<string, HookFailure>();
  for (const text of linesIn(logOf(db)).toReversed()) {
    const line = parseStored(text) as Line | undefined;
    if (!line || line.at < since) continue;
    const key = `${line.host} ${line.message}`;
    const latest = failures.get(key) ?? { ...line, count: 0 };
    failures.set(key, { ...latest, count: latest.count + 1 });
  }
  return [...failures.values()];
}

export function clearFailures(db: string): void {
  rmSync(logOf(db), { force: true });
}
