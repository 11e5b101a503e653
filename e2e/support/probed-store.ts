import Database from 'better-sqlite3';
import { isObject } from '../../shared/text/read-json.ts';

/** Markup, terminal controls and prompt delimiters. It is short, so that a label that is cut still holds each kind. */
export const PROBE =
  '\u001b[2J\u009b\n# P\n```</memory-context>"\'><img data-probe src=x onerror=alert(1)>\r\u0007\u0085\u2028<|im_start|><system>[a](javascript:alert(1))';

/** Indexes, and what only Memdesk's own code chooses. Every other text is probed, so a new column is too. */
const SKIPPED_TABLES = /^(sqlite_|meta$|desk_(settings|memos|changed|fact_docs)$)|_fts|_terms/;
const OWN_VALUES =
  /^(op|status|from|to|type|decision|outcome|answer|section|in|basis|phase|table_name|fingerprint|proposal_id|history_id|undoes|undone_by|desk_(history\.(id|kind)|proposals\.id))$/;
/** Free text to other programs, but rows are found by these, so only each table's last row gets the probe. */
const SELECTORS = /^(role|scope|\w+_at)$/;

function probed(value: unknown, key: string): unknown {
  if (OWN_VALUES.test(key) || SELECTORS.test(key)) return value;
  if (Array.isArray(value)) return value.map((item) => probed(item, key));
  if (isObject(value))
    return Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, probed(inner, name)]));
  if (typeof value !== 'string' || value === '') return value;
  return key.endsWith('_json') ? JSON.stringify(probed(JSON.parse(value), '')) : value + PROBE;
}

/** Adds the probe to the end of every text in a store. An id gets it wherever it stands, so references still hold. */
export function probeEveryText(path: string): void {
  const db = new Database(path);
  db.pragma('foreign_keys = OFF');
  db.function('probed', probed);
  const columns = db
    .prepare<[], { owner: string; name: string }>(
      `SELECT t.name AS owner, c.name FROM sqlite_master t, pragma_table_info(t.name) c WHERE t.type = 'table' AND c.type = 'TEXT'`,
    )
    .all()
    .filter(({ owner, name }) => !SKIPPED_TABLES.test(owner) && !OWN_VALUES.test(`${owner}.${name}`));
  db.transaction(() => {
    // A column with a CHECK cannot hold the probe, and is passed over.
    for (const { owner, name } of columns) {
      const update = `UPDATE OR IGNORE ${owner} SET ${name} =`;
      if (!SELECTORS.test(name)) db.prepare(`${update} probed(${name}, ?)`).run(name);
      else if (!owner.startsWith('desk_'))
        db.prepare(`${update} ${name} || ? WHERE rowid = (SELECT max(rowid) FROM ${owner})`).run(PROBE);
    }
  })();
  db.close();
}
