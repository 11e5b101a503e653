import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { ForgetItem, ForgetTarget } from '../../../shared/schemas/forget.ts';
import { dataTables } from '../../store/data-tables.ts';
import type { Row } from '../../store/rows.ts';
import { Desk } from '../../testing/desk.ts';
import { column, erase } from '../../testing/forgetting.ts';
import { idsIn, liveIn, type Pick, past, pickerOf } from '../../testing/lived-in.ts';
import { previewForget } from './forget.ts';

const RUNS = { seed: Number(process.env.MEMDESK_SEED ?? 20_260_310), numRuns: Number(process.env.MEMDESK_RUNS ?? 10) };

type Tables = Record<string, Row[]>;

/** Every row, without what a forget may change in one that stays: its citations, its session's id, and the mark of a closed session. */
function tablesOf(desk: Desk, formerIds = new Map<unknown, string | undefined>()): Tables {
  const steady = (table: string, { evidence_json: _cited, ...row }: Row): Row => {
    for (const [name, value] of Object.entries(row)) row[name] = formerIds.get(value) ?? value;
    if (table === 'sessions') return { id: row.id ?? null, platform: row.platform ?? null };
    for (const side of table === 'desk_edits' ? ['before_json', 'after_json'] : [])
      row[side] = String(row[side]).replace(/"evidence_json":"[^"]*"/, '');
    return row;
  };
  const tables = dataTables(desk.store).filter((table) => !['desk_memos', 'desk_forgotten'].includes(table));
  return Object.fromEntries(
    tables.map((table) => [table, desk.store.all<Row>(`SELECT * FROM ${table}`).map((row) => steady(table, row))]),
  );
}

function lost(before: Tables, after: Tables): Tables {
  const lostFrom = ([table, rows]: [string, Row[]]): [string, Row[]] => {
    const left = new Set(after[table]?.map((row) => JSON.stringify(row)));
    return [table, rows.filter((row) => !left.has(JSON.stringify(row)))];
  };
  return Object.fromEntries(Object.entries(before).map(lostFrom));
}

const linesOf = (cards: Row[] = []): string[] =>
  cards.flatMap(({ content_json }) => JSON.parse(String(content_json)) as string[]);

/** Reads the ticked items as a person would, and holds every table to them. */
function expectAsListed(before: Tables, after: Tables, items: ForgetItem[], target: ForgetTarget): void {
  const keys = new Set(items.map(({ key }) => key));
  const isListed = (kind: string, id: unknown): boolean => keys.has(`${kind}:${String(id)}`);
  const inSession = (id: unknown): boolean => isListed('session', id);
  const isTheirs = (row: Row): boolean =>
    [row.peer_id, row.subject_peer_id, row.observer_peer_id].includes(target.peer ?? '');
  const summariesBy = before.desk_summary_observers?.filter(isTheirs).map(({ summary_id }) => summary_id) ?? [];
  const exactly: Record<string, (row: Row) => boolean> = {
    peers: ({ id }) => id === target.peer || isListed('details', `Peer ${id}`),
    peer_aliases: (row) => isTheirs(row) || isListed('alias', row.alias),
    sessions: ({ id }) => inSession(id),
    session_peers: (row) => isTheirs(row) || inSession(row.session_id),
    messages: (row) =>
      isTheirs(row) || row.id === target.message || isListed('message', row.id) || inSession(row.session_id),
    facts: (row) => isTheirs(row) || row.id === target.fact || isListed('fact', row.id),
    summaries: (row) => summariesBy.includes(row.id) || isListed('summary', row.id) || inSession(row.scope_id),
    desk_proposals: ({ id }) => isListed('proposal', id),
    desk_golden_cases: ({ id }) => isListed('golden_case', id),
  };
  const atMost: typeof exactly = {
    desk_history: ({ id }) => isListed('history', id),
    desk_edits: ({ history_id }) => isListed('history', history_id),
    desk_changes: ({ proposal_id }) => isListed('proposal', proposal_id),
    desk_asks: ({ proposal_id }) => isListed('proposal', proposal_id),
  };
  const { cards: _cards, ...changed } = lost(before, after);
  for (const [table, rows] of Object.entries(changed)) {
    const [isDue, isAllowed] = [exactly[table], atMost[table]];
    const name = table === 'desk_injections' ? 'injection:all' : `:${table.replace('desk_', '')}`;
    if (isDue) expect(rows, table).toEqual(before[table]?.filter(isDue));
    else if (isAllowed)
      expect(
        rows.filter((row) => !isAllowed(row)),
        table,
      ).toEqual([]);
    else expect(rows.length, table).toBe(items.find(({ key }) => key.endsWith(name))?.count ?? 0);
  }

  const touched = new Set([
    ...(changed.desk_history ?? []).map(({ id }) => id),
    ...(changed.desk_edits ?? []).map(({ history_id }) => history_id),
  ]);
  expect(items.filter(({ kind, key }) => kind === 'history' && !touched.has(key.slice('history:'.length)))).toEqual([]);
  const listedLines = items.flatMap(({ kind, reason, text }) => (kind === 'card' && reason !== 'target' ? text : []));
  expect([...linesOf(after.cards), ...listedLines].sort()).toEqual(
    linesOf(before.cards?.filter((row) => !isTheirs(row))).sort(),
  );
  // Sharing goes only with its fact or its agent.
  const facts = new Set(after.facts?.map(({ id }) => id));
  expect(
    changed.desk_grants?.filter(({ fact_id, share }) => facts.has(fact_id) && share !== `agent:${target.peer}`),
  ).toEqual([]);
  for (const table of ['desk_fact_dates', 'desk_pins', 'desk_fact_uses'])
    expect(after[table], table).toEqual(before[table]?.filter(({ fact_id }) => facts.has(fact_id)));
  expect(changed.desk_members?.filter(({ agent_id }) => agent_id !== target.peer)).toEqual([]);
}

const TARGETS: Record<string, (desk: Desk, pick: Pick) => ForgetTarget> = {
  'a peer': (desk, pick) => ({ peer: pick(idsIn(desk, 'peers')) }),
  'a peer whose name is in other ids': (desk) => ({
    peer: String(column(desk, `SELECT min(id) FROM peers WHERE id LIKE 'iris%'`)[0]),
  }),
  'a session': (desk, pick) => ({ session: pick(idsIn(desk, 'sessions')) }),
  'a message': (desk, pick) => ({ message: Number(pick(idsIn(desk, 'messages'))) }),
  'a fact': (desk, pick) => ({ fact: pick(idsIn(desk, 'facts')) }),
};

test.each(Object.entries(TARGETS))(
  'forgetting %s changes what its preview lists, and nothing else',
  async (_, targetIn) => {
    const property = fc.asyncProperty(past, async (dice) => {
      const [desk, pick] = [new Desk(), pickerOf(dice)];
      try {
        liveIn(desk, pick, 60);
        const target = targetIn(desk, pick);
        const shown = previewForget(desk.store, target);
        const toggled = shown.items.filter(({ optional }) => optional && pick([true, false, false, false]));
        const keysWhere = (isTicked: boolean): string[] =>
          toggled.flatMap(({ key, ticked }) => (ticked === isTicked ? key : []));
        const choices = { keep: keysWhere(true), also: keysWhere(false) };
        const items = previewForget(desk.store, target, choices).items.filter(({ ticked }) => ticked);
        expect(shown.items.map(({ key }) => key)).toEqual(expect.arrayContaining(items.map(({ key }) => key)));

        const before = tablesOf(desk);
        expect(await erase(desk, { ...target, ...choices, seen: shown.seen })).toMatchObject({ complete: true });
        const renamed = items.flatMap(({ key }) => /^details:id of (.*)/.exec(key)?.[1] ?? []);
        const formerIds = new Map(
          idsIn(desk, `sessions WHERE id LIKE 'session-%'`).map((id, index) => [id, renamed[index]]),
        );
        expectAsListed(before, tablesOf(desk, formerIds), items, target);
        expect(column(desk, 'PRAGMA foreign_key_check')).toEqual([]);
      } finally {
        desk.close();
      }
    });
    await fc.assert(property, { ...RUNS, endOnFailure: true });
  },
);
