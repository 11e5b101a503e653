import { FINDING_KINDS, type FindingKind } from '../../../shared/findings/kinds.ts';
import { type Health } from '../../../shared/findings/schemas.ts';
import type { Page, PageQuery } from '../../../shared/schemas/paging.ts';
import type { CheckName } from '../../../shared/schemas/proposals.ts';
import type { Pair } from '../../../shared/schemas/rows.ts';
import { cached } from '../cached.ts';
import { ANY_OF, listPage, mapPage, parseOwn } from '../query.ts';
import type { Store } from '../store.ts';
import { type Examinee, OWN_ROWS } from './scan-queue.ts';

export interface StoredFinding extends Examinee {
  id: string;
  kind: FindingKind;
  /** Orders the findings of one kind, the highest first. */
  urgency: number;
  learned_at: string;
  safe: boolean;
  fact_ids: string[];
  line: string | null;
  check: CheckName;
}

interface FindingRow extends Omit<StoredFinding, 'kind' | 'safe' | 'fact_ids' | 'check'> {
  rank: number;
  is_safe: number;
  fact_ids_json: string;
  check_name: CheckName;
}

export interface StoredFilter extends Partial<Pair> {
  kind?: FindingKind | undefined;
  safe?: boolean | undefined;
}

const rankOf = (kind: FindingKind): number => FINDING_KINDS.indexOf(kind);
const MOST_HARMFUL_FIRST = ['rank', 'urgency DESC', 'learned_at DESC', 'id'];

function toFinding({ rank, is_safe, fact_ids_json, check_name, ...row }: FindingRow): StoredFinding {
  const kind = FINDING_KINDS[rank] ?? 'unused';
  return { ...row, kind, safe: Boolean(is_safe), fact_ids: parseOwn<string[]>(fact_ids_json), check: check_name };
}

/** Replaces what an examinee's last examination found. Two facts may find fault with one card line: the more urgent counts. */
export function saveFindings(store: Store, examinee: Examinee, findings: readonly StoredFinding[]): void {
  store.run(`DELETE FROM desk_findings WHERE ${OWN_ROWS}`, examinee);
  for (const { kind, safe, fact_ids, ...finding } of findings) {
    store.run('DELETE FROM desk_findings WHERE id = ? AND urgency <= ?', finding.id, finding.urgency);
    store.run(
      `INSERT INTO desk_findings VALUES (@id, @rank, @urgency, @learned_at, @safe, @fact_id, @subject_peer_id,
         @observer_peer_id, @factIds, @line, @check) ON CONFLICT DO NOTHING`,
      { ...finding, rank: rankOf(kind), safe: Number(safe), factIds: JSON.stringify(fact_ids) },
    );
  }
}

export function getFinding(store: Store, id: string): StoredFinding | undefined {
  const row = store.get<FindingRow>('SELECT * FROM desk_findings WHERE id = ?', id);
  return row && toFinding(row);
}

export function findingsOfFact(store: Store, factId: string): StoredFinding[] {
  return store.all<FindingRow>('SELECT * FROM desk_findings WHERE fact_id = ?', factId).map(toFinding);
}

/** The facts that have a finding about a line of the pair's card. */
export function factsOnCard(store: Store, pair: Pair): string[] {
  return store.column<string>(
    `SELECT fact_id FROM desk_findings
     WHERE rank = @rank AND subject_peer_id = @subject_peer_id AND observer_peer_id = @observer_peer_id`,
    { ...pair, rank: rankOf('card') },
  );
}

export function listStoredFindings(store: Store, filter: StoredFilter, page: PageQuery): Page<StoredFinding> {
  const where = {
    'rank = ?': filter.kind && rankOf(filter.kind),
    'is_safe = ?': filter.safe === undefined ? undefined : Number(filter.safe),
    'subject_peer_id = ?': filter.subject_peer_id,
    'observer_peer_id = ?': filter.observer_peer_id,
  };
  return mapPage(
    listPage<FindingRow>(store, { from: 'desk_findings', where, orderBy: MOST_HARMFUL_FIRST }, page),
    toFinding,
  );
}

export const countFindings = cached('any write', (store): Pick<Health, 'by_kind' | 'safe'> => {
  const rows = store.all<{ rank: number; every: number; safe: number }>(
    'SELECT rank, count(*) AS every, sum(is_safe) AS safe FROM desk_findings GROUP BY rank',
  );
  const by = (column: 'every' | 'safe'): Health['by_kind'] =>
    Object.fromEntries(
      FINDING_KINDS.map((kind) => [kind, rows.find(({ rank }) => rank === rankOf(kind))?.[column] ?? 0]),
    ) as Health['by_kind'];
  return { by_kind: by('every'), safe: by('safe') };
});

const WAITING_PROPOSAL = `coalesce(
  (SELECT proposal_id FROM json_each(fact_ids_json) CROSS JOIN desk_asks ON target = value WHERE outcome = 'pending' AND line IS NULL),
  (SELECT proposal_id FROM desk_asks AS ask WHERE line IS NOT NULL AND target = 'card' AND outcome = 'pending'
     AND ask.subject_peer_id = finding.subject_peer_id AND ask.observer_peer_id = finding.observer_peer_id))`;

export function waitingProposalFor(store: Store, id: string): string | null {
  return (
    store.column<string | null>(`SELECT ${WAITING_PROPOSAL} FROM desk_findings AS finding WHERE id = ?`, id)[0] ?? null
  );
}

/** The most harmful of those that need a person's judgement, and do not wait for it in Review already. */
export function findingsToJudge(store: Store, limit: number): StoredFinding[] {
  return store
    .all<FindingRow>(
      `SELECT * FROM desk_findings AS finding WHERE rank < ? AND NOT is_safe AND ${WAITING_PROPOSAL} IS NULL
       ORDER BY ${MOST_HARMFUL_FIRST.join(', ')} LIMIT ?`,
      rankOf('unused'),
      limit,
    )
    .map(toFinding);
}

export function isDismissed(store: Store, id: string): boolean {
  return store.number('SELECT 1 FROM desk_dismissals WHERE id = ?', id) > 0;
}

/** The entries made by these ways since a time that are still in effect, newest first. */
export function entriesVia(store: Store, vias: string[], since: string): { id: string; title: string }[] {
  return store.all(
    `SELECT id, title FROM desk_history WHERE created_at >= ? AND via IN (${ANY_OF}) AND undone_by IS NULL ORDER BY +seq DESC`,
    since,
    JSON.stringify(vias),
  );
}
