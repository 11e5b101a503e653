import { isDeepStrictEqual } from 'node:util';
import Database from 'better-sqlite3';
import { isObject } from '../../../shared/text/read-json.ts';

// A difference is one line: where it is, the Python package's value, an arrow, and Memdesk's value.

/** The Python package's tables, and what names a row in each. A generated id cannot, so the text does. */
const ROW_NAMES = {
  meta: 'key',
  profiles: 'id',
  peers: 'id',
  peer_aliases: 'alias',
  sessions: 'id',
  session_peers: `session_id || '/' || peer_id`,
  messages: 'id',
  facts: `iif(id GLOB 'fact_*', 'new: ' || content, id)`,
  cards: `subject_peer_id || '/' || observer_peer_id`,
  summaries: 'content',
};

/** Hides what no two runs share: generated ids, the present time and the name of each program's folder. */
export function normalised(text: string): string {
  return text
    .replace(/\b(fact|summary)_[\da-f]{16}\b/g, '$1_ID')
    .replace(/\b(?!2024)\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\b/g, 'NOW')
    .replace(/"[^"]*\bmemdesk-test-\w+[/\\]+(?:(?:theirs|ours)[/\\]+)?/g, '"')
    .replace(/\d{8}T?\d{6}Z?([\w-]*?)(?:-[\da-f]{4})?\.(bak|sqlite)"/g, 'TIME$1.$2"');
}

export function rowsOf(path: string): Record<string, unknown> {
  const db = new Database(path, { readonly: true });
  const rows = new Map<string, unknown>();
  for (const [table, name] of Object.entries(ROW_NAMES)) {
    const query = db.prepare<[], { name: string }>(`SELECT ${name} AS name, * FROM ${table} ORDER BY rowid`);
    for (const { name: rowName, ...row } of query.all()) {
      const key = `${table}[${rowName}]`;
      rows.set(rows.has(key) ? `${key} again` : key, JSON.parse(normalised(JSON.stringify(row))));
    }
  }
  db.close();
  return Object.fromEntries(rows);
}

/** Values in full, but a row or an entry of a list by its name alone. */
function brief(value: unknown): string {
  if (value === undefined) return 'absent';
  if (Array.isArray(value)) return `[${value.map(brief).join(', ')}]`;
  if (typeof value === 'string') return `"${value.replaceAll('"', '')}"`;
  if (!isObject(value)) return JSON.stringify(value);
  const name = value.id ?? value.alias ?? (isObject(value.session) ? value.session.id : value.subject_peer_id);
  return typeof name === 'string' || typeof name === 'number' ? `{${name}}` : '{…}';
}

/** Keys that only Memdesk's value has are no difference. */
export function differences(at: string, theirs: unknown, ours: unknown): string[] {
  if (isDeepStrictEqual(theirs, ours)) return [];
  if (isObject(theirs) && isObject(ours))
    return Object.keys(theirs).flatMap((key) => differences(`${at}.${key}`, theirs[key], ours[key]));
  if (Array.isArray(theirs) && Array.isArray(ours)) {
    if (/\.(?:errors|warnings)$/.test(at)) {
      return [theirs.length === ours.length ? `${at}: reworded` : `${at}: ${theirs.length} → ${ours.length}`];
    }
    if (brief(theirs) === brief(ours))
      return theirs.flatMap((item, index) => differences(`${at}[${index}]`, item, ours[index]));
  }
  return [`${at}: ${brief(theirs)} → ${brief(ours)}`];
}

export function rowDifferences(theirs: Record<string, unknown>, ours: Record<string, unknown>): string[] {
  const present = (row: unknown): string => (row ? 'stored' : 'absent');
  return Object.keys({ ...theirs, ...ours }).flatMap((name) =>
    theirs[name] && ours[name]
      ? differences(name, theirs[name], ours[name])
      : [`${name}: ${present(theirs[name])} → ${present(ours[name])}`],
  );
}

/** The lines that only one text has, or the fact that they come in another order. */
export function lineDifferences(theirs: string, ours: string): string[] {
  const [their, our] = [theirs.split('\n'), ours.split('\n')];
  const unshared = [
    ...their.filter((line) => !our.includes(line)).map((line) => `line: ${line} → absent`),
    ...our.filter((line) => !their.includes(line)).map((line) => `line: absent → ${line}`),
  ];
  return unshared.length > 0 || theirs === ours ? unshared : ['lines: reordered'];
}
