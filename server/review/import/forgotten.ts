import type { ImportRow, ImportTable } from '../../../shared/schemas/imports.ts';
import { lightForm, statementForm } from '../../../shared/text/text.ts';
import type { Mark } from '../../store/ledger/forgotten.ts';
import type { Store } from '../../store/store.ts';
import { resolvePeer } from '../../store/tables/peers.ts';
import { getSession } from '../../store/tables/sessions.ts';

type IsForgotten = (...mark: Mark) => boolean;
export type Sifters = { [T in ImportTable]: (row: ImportRow<T>) => ImportRow<T> | null };

/** For each table, a row without what has been forgotten, or `null` if that is all of it. */
export function forgottenSifters(
  store: Store,
  isForgotten: IsForgotten,
  storedId: (peerId: string) => string,
): Sifters {
  // A person who has since come back is a peer again. Their old rows stay out by their own marks.
  const peerIsGone = (...ids: (string | undefined)[]): boolean =>
    ids.some((id) => id !== undefined && isForgotten('peer', id) && !resolvePeer(store, storedId(id)));
  const sessionIsGone = (id: string): boolean => isForgotten('session', id) && !getSession(store, id);
  const statementIsGone = (subjectId: string, text: string): boolean =>
    isForgotten('claim', storedId(subjectId), statementForm(text));
  // A source may know a forgotten account under a peer id of its own.
  const skippedPeers = new Set<string>();
  const isGone = (...ids: string[]): boolean => peerIsGone(...ids) || ids.some((id) => skippedPeers.has(id));
  const unless = <Row>(isSkipped: boolean, row: Row): Row | null => (isSkipped ? null : row);

  return {
    peers(row) {
      if (peerIsGone(row.id, row.known_as)) skippedPeers.add(row.id);
      return unless(skippedPeers.has(row.id), row);
    },
    aliases: (row) => unless(isGone(row.peer_id) || isForgotten('peer', row.alias), row),
    teams: (row) => ({ ...row, members: row.members.filter((id) => !isGone(id)) }),
    sessions: (row) => unless(sessionIsGone(row.id), row),
    session_peers: (row) => unless(sessionIsGone(row.session_id) || isGone(row.peer_id), row),
    messages: (row) =>
      unless(
        sessionIsGone(row.session_id) ||
          isGone(row.peer_id) ||
          isForgotten('source message', row.source_message_id) ||
          isForgotten('said', row.session_id, lightForm(row.content)),
        row,
      ),
    cards(row) {
      const items = row.items.filter((line) => !statementIsGone(row.subject_peer_id, line));
      return unless(isGone(row.subject_peer_id, row.observer_peer_id), { ...row, items });
    },
    facts: (row) =>
      unless(
        isGone(row.subject_peer_id, row.observer_peer_id) ||
          isForgotten('fact', row.id) ||
          statementIsGone(row.subject_peer_id, row.content),
        row,
      ),
    summaries: (row) => unless(sessionIsGone(row.session_id) || isForgotten('summary', row.id), row),
  };
}
