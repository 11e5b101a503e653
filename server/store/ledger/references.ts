import { idIn, shareOf } from '../../../shared/schemas/sharing.ts';
import { parseStored } from '../../../shared/text/parse-stored.ts';
import { type Key, keyOf, type Row, type Table } from '../rows.ts';
import type { Store } from '../store.ts';

// Which rows refer to which. Memdesk's own tables have no foreign keys, so nothing else knows.

export interface Address {
  table: Table;
  key: Key;
}

export interface Dependant extends Address {
  row: Row;
}

/** How a column spells the key of the row that it refers to. `read` gives nothing if it refers to another table. */
interface Spelling {
  write(id: string): string | undefined;
  read(value: string): string | undefined;
}

const onlyCircles = (share: string): string | undefined => (/^(?:team|project):/.test(share) ? share : undefined);

const AS_IS: Spelling = { write: String, read: String };
const CIRCLE: Spelling = { write: String, read: onlyCircles };
const AGENT: Spelling = { write: (id) => shareOf('agent', id), read: (share) => idIn(share, 'agent') };
const TEAM_ID: Spelling = { write: (share) => idIn(share, 'team'), read: (id) => shareOf('team', id) };

const inJson = (spelling: Spelling): Spelling => ({
  write: (id) => JSON.stringify(spelling.write(id)),
  read: (json) => spelling.read(String(parseStored(json))),
});

const REFERENCES: [table: Table, column: string, parent: Table, spelling?: Spelling][] = [
  ['sessions', 'profile_id', 'profiles'],
  ['messages', 'session_id', 'sessions'],
  ['session_peers', 'session_id', 'sessions'],
  ['summaries', 'scope_id', 'sessions'],
  ['desk_windows', 'session_id', 'sessions'],

  ['messages', 'peer_id', 'peers'],
  ['peer_aliases', 'peer_id', 'peers'],
  ['session_peers', 'peer_id', 'peers'],
  ['facts', 'subject_peer_id', 'peers'],
  ['facts', 'observer_peer_id', 'peers'],
  ['cards', 'subject_peer_id', 'peers'],
  ['cards', 'observer_peer_id', 'peers'],
  ['desk_members', 'agent_id', 'peers'],
  ['desk_recall_weights', 'agent_id', 'peers'],
  ['desk_peer_marks', 'peer_id', 'peers'],
  ['desk_distinct_peers', 'peer_id', 'peers'],
  ['desk_distinct_peers', 'other_peer_id', 'peers'],
  ['desk_grants', 'share', 'peers', AGENT],
  ['desk_settings', 'value_json', 'peers', inJson(AGENT)],

  ['desk_grants', 'fact_id', 'facts'],
  ['desk_received', 'fact_id', 'facts'],
  ['desk_received_validity', 'fact_id', 'facts'],
  ['desk_fact_dates', 'fact_id', 'facts'],
  ['desk_pins', 'fact_id', 'facts'],

  ['desk_members', 'share', 'desk_teams'],
  ['desk_grants', 'share', 'desk_teams', CIRCLE],
  ['desk_teams', 'team_id', 'desk_teams', TEAM_ID],
  ['desk_settings', 'value_json', 'desk_teams', inJson(CIRCLE)],
];

/** The two references by a pair of columns: a message needs its author's membership, and a project's member the team's. */
const PAIRED: Partial<Record<Table, [dependant: Table, condition: string]>> = {
  session_peers: ['messages', 'session_id = ? AND peer_id = ?'],
  desk_members: [
    'desk_members',
    `share IN (SELECT share FROM desk_teams WHERE 'team:' || team_id = ?) AND agent_id = ?`,
  ],
};

const MOST_OF_A_KIND = 20;

/** Some of the rows that need this one, a kind at a time. */
export function* dependantsOf(store: Store, { table, key }: Address): Generator<Dependant> {
  const find = (child: Table, condition: string, values: Key): Dependant[] =>
    store
      .all<Row>(`SELECT * FROM ${child} WHERE ${condition} LIMIT ${MOST_OF_A_KIND}`, ...values)
      .map((row) => ({ table: child, key: keyOf(child, row), row }));
  const paired = PAIRED[table];
  if (paired) yield* find(...paired, key);
  for (const [child, column, parent, spelling = AS_IS] of REFERENCES) {
    const value = parent === table ? spelling.write(String(key[0])) : undefined;
    if (value !== undefined) yield* find(child, `${column} = ?`, [value]);
  }
}

export function hasDependants(store: Store, address: Address): boolean {
  return !dependantsOf(store, address).next().done;
}

/** The rows that this one needs, whether or not they exist. */
export function parentsOf(store: Store, table: Table, row: Row): Address[] {
  const parents = REFERENCES.flatMap(([child, column, parent, spelling = AS_IS]): Address[] => {
    const value = child === table ? row[column] : undefined;
    const id = typeof value === 'string' ? spelling.read(value) : undefined;
    return id === undefined ? [] : [{ table: parent, key: [id] }];
  });
  if (table !== 'desk_members') return parents;
  const [teamId] = store.column<string | null>('SELECT team_id FROM desk_teams WHERE share = ?', row.share ?? null);
  return teamId ? [...parents, { table, key: [shareOf('team', teamId), row.agent_id ?? null] }] : parents;
}
