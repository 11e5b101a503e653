import type { ForgetItem } from '../../../shared/schemas/forget.ts';
import { shareOf } from '../../../shared/schemas/sharing.ts';
import { plural } from '../../../shared/text/text.ts';
import { inBatches } from '../../store/connection/slices.ts';
import { deleteRows, everyRow, type Numbered, overwrite, rowsWhere } from '../../store/ledger/erasure.ts';
import { parseOwn } from '../../store/query.ts';
import type { Row } from '../../store/rows.ts';
import type { Store } from '../../store/store.ts';
import { type CardRow, readCardLines } from '../../store/tables/cards.ts';
import { PRIVATE_CHAT } from '../../store/tables/memos.ts';
import { idsGoing } from './cut.ts';
import type { Erasure, TracedRecord } from './records.ts';

// The small tables beside memory. A row goes because it refers to what goes, never because an id reads like a name.

type Referent = 'fact' | 'session' | 'summary' | 'message' | 'peer' | 'share' | 'shareAsJson';

interface Ledger {
  kind?: ForgetItem['kind'];
  nouns: [one: string, many: string];
  refers: Record<string, Referent>;
  /** Columns of free text, which may hold a trace. */
  text?: string[];
}

export const LEDGERS: Record<string, Ledger> = {
  desk_grants: {
    kind: 'sharing',
    nouns: ['share of a fact', 'shares of facts'],
    refers: { fact_id: 'fact', share: 'share' },
  },
  desk_members: {
    kind: 'sharing',
    nouns: ['membership of a team or project', 'memberships of teams or projects'],
    refers: { agent_id: 'peer' },
  },
  desk_recall_weights: {
    kind: 'sharing',
    nouns: ['weight in a recall profile', 'weights in a recall profile'],
    refers: { agent_id: 'peer' },
  },
  desk_settings: {
    kind: 'sharing',
    nouns: ['default share, which becomes private', 'default shares, which become private'],
    refers: { value_json: 'shareAsJson' },
  },
  desk_received: {
    nouns: ['wording received in a bundle', 'wordings received in bundles'],
    refers: { fact_id: 'fact', share: 'share' },
    text: ['content'],
  },
  desk_received_validity: {
    nouns: ['note of the dates received in a bundle', 'notes of the dates received in bundles'],
    refers: { fact_id: 'fact' },
  },
  desk_bundle_news: {
    nouns: ['note of what a bundle said', 'notes of what bundles said'],
    refers: { fact_id: 'fact', share: 'share' },
  },
  desk_renewals: { nouns: ["date of a note's last use", "dates of notes' last use"], refers: { fact_id: 'fact' } },
  desk_fact_dates: { nouns: ['date of a fact', 'dates of facts'], refers: { fact_id: 'fact' } },
  desk_pins: { nouns: ['pin of a fact', 'pins of facts'], refers: { fact_id: 'fact' } },
  desk_fact_uses: { nouns: ["count of a fact's uses", "counts of facts' uses"], refers: { fact_id: 'fact' } },
  desk_dismissals: {
    nouns: ['dismissal of a finding', 'dismissals of findings'],
    refers: { fact_id: 'fact', subject_peer_id: 'peer', observer_peer_id: 'peer' },
  },
  desk_rounds: {
    nouns: ['note that an agent has reread a fact', 'notes that agents have reread facts'],
    refers: { fact_id: 'fact' },
  },
  desk_hermes_homes: {
    nouns: ["note of an agent's folder", "notes of agents' folders"],
    refers: { agent_id: 'peer' },
    text: ['home'],
  },
  desk_claims: { nouns: ['claim on a topic', 'claims on topics'], refers: { agent_id: 'peer' }, text: ['topic'] },
  desk_sent: {
    nouns: ['list of what a conversation was sent', 'lists of what conversations were sent'],
    refers: { session_id: 'session', observer_peer_id: 'peer' },
    text: ['session_id', 'lines_json'],
  },
  desk_conclusions: {
    nouns: ['link from a fact to a running turn', 'links from facts to running turns'],
    refers: { fact_id: 'fact', session_id: 'session' },
  },
  desk_peer_marks: {
    nouns: ['mark as owner or as identified', 'marks as owner or as identified'],
    refers: { peer_id: 'peer' },
  },
  desk_distinct_peers: {
    nouns: ['answer that two peers differ', 'answers that two peers differ'],
    refers: { peer_id: 'peer', other_peer_id: 'peer' },
  },
  desk_fact_notes: {
    nouns: ['note of where a fact came from', 'notes of where facts came from'],
    refers: { fact_id: 'fact' },
    text: ['provenance_json'],
  },
  desk_windows: {
    nouns: ['record of a reflection', 'records of reflections'],
    refers: { session_id: 'session', observer_peer_id: 'peer' },
  },
  desk_summary_observers: {
    nouns: ['note of who wrote a summary', 'notes of who wrote summaries'],
    refers: { summary_id: 'summary', observer_peer_id: 'peer' },
  },
  desk_message_aliases: {
    nouns: ['note of the account that sent a message', 'notes of the accounts that sent messages'],
    refers: { message_id: 'message' },
    text: ['alias'],
  },
};

function listed(
  table: string,
  { kind = 'bookkeeping', nouns }: Omit<Ledger, 'refers'>,
  rows: Numbered[],
  erase: (batch: Numbered[]) => void,
): TracedRecord[] {
  if (rows.length === 0) return [];
  const [key, count] = [`${kind}:${table.replace('desk_', '')}`, rows.length];
  return [
    { key, kind, reason: 'copy', count, text: plural(count, ...nouns), where: '', erase: () => inBatches(rows, erase) },
  ];
}

function ledgerRecords(store: Store, { target, cuts, trace }: Erasure): TracedRecord[] {
  const shares = target.peerIds.map((id) => shareOf('agent', id));
  const going: Record<Referent, Set<unknown>> = {
    fact: idsGoing(cuts, 'facts'),
    session: idsGoing(cuts, 'sessions'),
    summary: idsGoing(cuts, 'summaries'),
    message: idsGoing(cuts, 'messages'),
    peer: new Set(target.peerIds),
    share: new Set(shares),
    shareAsJson: new Set(shares.map((share) => JSON.stringify(share))),
  };
  return Object.entries(LEDGERS).flatMap(([table, ledger]) => {
    const { refers, text = [] } = ledger;
    const references = Object.entries(refers);
    // With the fact's id, so that what belongs to an unticked fact stays with it.
    const textOf = (row: Row): object =>
      Object.fromEntries(['fact_id', ...text].map((column) => [column, row[column]]));
    const goes = (row: Row): boolean =>
      references.some(([column, referent]) => going[referent].has(row[column])) ||
      (text.length > 0 && trace(textOf(row)) !== null);
    return listed(table, ledger, rowsWhere(store, table, goes), (batch) => deleteRows(store, table, batch));
  });
}

function linesStaying(store: Store, { cuts }: Erasure): Set<string> {
  const going = new Set(
    cuts.flatMap(({ table, row, instead }) =>
      table === 'cards' ? `${row.row_number} ${instead && 'withoutLine' in instead ? instead.withoutLine : ''}` : [],
    ),
  );
  return new Set(
    [...everyRow<CardRow>(store, 'cards')].flatMap(({ row_number, content_json }) =>
      going.has(`${row_number} `)
        ? []
        : readCardLines(content_json).items.filter((line) => !going.has(`${row_number} ${line}`)),
    ),
  );
}

/** The importer's copy of a card loses only those lines. Without the rest, the card would stop following its source. */
function importedCardRecords(store: Store, erasure: Erasure): TracedRecord[] {
  const table = 'desk_imported_cards';
  const staying = linesStaying(store, erasure);
  const isTheirs = ({ id }: Row): boolean => erasure.target.importedCardIds?.includes(String(id)) ?? false;
  const linesOf = (row: Row): string[] => parseOwn<string[]>(String(row.lines_json));
  const left = (row: Row): string[] =>
    linesOf(row).filter((line) => staying.has(line) || !(isTheirs(row) || erasure.trace(line)));
  const rows = rowsWhere(store, table, (row) => left(row).length < linesOf(row).length);
  return listed(table, { nouns: ["importer's copy of a card", "importer's copies of cards"] }, rows, (batch) => {
    for (const row of batch) overwrite(store, table, row, (now) => ({ lines_json: JSON.stringify(left(now)) }));
    deleteRows(
      store,
      table,
      batch.filter((row) => isTheirs(row) && left(row).length === 0),
    );
  });
}

/** The mirror remembers a file's entries by their digests. It needs the others to notice one that leaves the file. */
function mirrorRecords(store: Store, { trace }: Erasure): TracedRecord[] {
  const keysOf = (row: Row): string[] => parseOwn<string[]>(String(row.value_json));
  const goes = (key: string): boolean => trace(key) === 'copy';
  const rows = rowsWhere(
    store,
    'desk_memos',
    (row) => String(row.key).startsWith('mirrored ') && keysOf(row).some(goes),
  );
  return listed(
    'mirror',
    { nouns: ["list of a Hermes file's entries", "lists of Hermes files' entries"] },
    rows,
    (batch) => {
      for (const row of batch)
        overwrite(store, 'desk_memos', row, (now) => ({
          value_json: JSON.stringify(keysOf(now).filter((key) => !goes(key))),
        }));
    },
  );
}

function privateChatRecords(store: Store, { target, trace }: Erasure): TracedRecord[] {
  const keys = new Set(target.peerIds.map((account) => PRIVATE_CHAT + account));
  const goes = ({ key, value_json }: Row): boolean =>
    String(key).startsWith(PRIVATE_CHAT) && (keys.has(String(key)) || trace({ key, value_json }) !== null);
  return listed(
    'private_chats',
    { nouns: ["note of an account's private chat", "notes of accounts' private chats"] },
    rowsWhere(store, 'desk_memos', goes),
    (batch) => deleteRows(store, 'desk_memos', batch),
  );
}

export function findBookkeeping(store: Store, erasure: Erasure): TracedRecord[] {
  return [ledgerRecords, importedCardRecords, mirrorRecords, privateChatRecords].flatMap((find) =>
    find(store, erasure),
  );
}
