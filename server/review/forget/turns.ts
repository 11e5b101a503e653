import { messageAnswered } from '../../store/ledger/provenance.ts';
import { parseOwn } from '../../store/query.ts';
import type { Row } from '../../store/rows.ts';
import type { Store } from '../../store/store.ts';
import { idsGoing } from './cut.ts';
import type { Erasure } from './records.ts';
import { openingOf, type Trace } from './traces.ts';

/** An emoji has no letters to be known by. */
const gistOf = (text: unknown): string => openingOf(String(text)) || String(text).trim();

/** Judges a logged turn by the message that it was for. Its words alone cannot tell one "yes" from another. */
export function turnTest(store: Store, { cuts, trace }: Erasure): (row: Row) => Trace {
  const going = idsGoing(cuts, 'messages');
  const said = new Map<unknown, string[]>();
  for (const { table, row, text = '', instead } of cuts)
    if (table === 'messages' && !instead && !said.get(row.session_id)?.push(text)) said.set(row.session_id, [text]);
  const gists = new Map<unknown, Set<string>>();
  const wasSaidIn = (sessionId: unknown, gist: string): boolean => {
    if (!gists.has(sessionId)) gists.set(sessionId, new Set(said.get(sessionId)?.map(gistOf)));
    return gists.get(sessionId)?.has(gist) ?? false;
  };

  return (row) => {
    const { session_id, reply_id, record_json } = row;
    const gist = gistOf(row.query ?? parseOwn<{ query: string }>(String(record_json)).query);
    const asked = typeof reply_id === 'number' ? messageAnswered(store, String(session_id), reply_id) : undefined;
    if (asked && going.has(asked.id)) return 'copy';
    if (asked && gistOf(asked.content) === gist) return trace({ ...row, query: '' });
    return wasSaidIn(session_id, gist) ? 'copy' : trace(row);
  };
}
