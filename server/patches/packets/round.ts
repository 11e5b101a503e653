import { type PacketQuery, RESUME } from '../../../shared/schemas/packets.ts';
import type { Fact, Pair } from '../../../shared/schemas/rows.ts';
import { opened } from '../../review/findings/findings.ts';
import { scanInPassing } from '../../review/findings/scan.ts';
import { listStoredFindings, type StoredFinding, waitingProposalFor } from '../../store/findings/findings.ts';
import { factsLeftInRound, markReread, startRound } from '../../store/findings/rounds.ts';
import type { Store } from '../../store/store.ts';
import { countFactsIn, getFacts } from '../../store/tables/facts.ts';
import { asItStands, heldNow } from '../../store/tables/validity.ts';
import type { Lists } from './cursor.ts';
import { fittedAs } from './fit.ts';
import type { Packet } from './frame.ts';
import { consolidationOf } from './pair.ts';

// A nightly job remembers nothing, so the store keeps its place. A fact counts as reread once it has been handed out.

const RULES = ['judge_the_findings_first', 'a_finding_may_be_mistaken'];

/** They are the person's to forget, and no model's to read. */
function factsWithSecrets(store: Store): Set<string> {
  return new Set(listStoredFindings(store, { kind: 'secret' }, { limit: -1 }).items.map(({ fact_id }) => fact_id));
}

function factsLeft(store: Store, pair: Pair): Set<string> {
  const secret = factsWithSecrets(store);
  return new Set(factsLeftInRound(store, pair).filter((id) => !secret.has(id)));
}

/** What waits in Review has been answered. */
function findingsFor(store: Store, pair: Pair, left: ReadonlySet<string>): StoredFinding[] {
  return listStoredFindings(store, pair, { limit: -1 }).items.filter(
    ({ id, kind, fact_ids }) =>
      (kind === 'card' || fact_ids.some((one) => left.has(one))) && !waitingProposalFor(store, id),
  );
}

/** Each finding's facts together, and then the rest. One that was given before comes again, to compare with. */
function inOrder(findings: StoredFinding[], left: ReadonlySet<string>): string[] {
  const found = findings.flatMap(({ kind, fact_ids }) => [
    ...fact_ids.filter((id) => left.has(id)),
    ...(kind === 'card' ? [] : fact_ids.filter((id) => !left.has(id)).slice(0, 1)),
  ]);
  return [...new Set([...found, ...left])];
}

function listsOf(
  store: Store,
  pair: Pair,
  ids: string[],
  { max_active = 100, max_candidates = 100 }: PacketQuery,
): Lists {
  const most = Math.min(max_active, max_candidates) < 0 ? undefined : max_active + max_candidates;
  const secret = factsWithSecrets(store);
  const byId = new Map(
    getFacts(store, ids.slice(0, most))
      .filter(({ id }) => !secret.has(id))
      .map((fact) => [fact.id, asItStands(store, fact)]),
  );
  const having = (status: 'active' | 'candidate', limit: number): Lists['active_facts'] => ({
    items: ids
      .flatMap((id) => byId.get(id) ?? [])
      .filter((fact) => fact.status === status)
      .slice(0, limit < 0 ? undefined : limit),
    total: countFactsIn(store, { ...pair, status, unendedAt: status === 'active' ? heldNow(store) : undefined }),
    next: null,
  });
  return { active_facts: having('active', max_active), candidate_facts: having('candidate', max_candidates) };
}

const idsIn = ({ active_facts, candidate_facts }: Packet): string[] =>
  ([active_facts, candidate_facts] as Fact[][]).flat().map(({ id }) => id);

/** The pair's next facts, those with findings first. After the last of them, a new round begins. */
export function nextInRound(store: Store, pair: Pair, query: PacketQuery): Packet {
  scanInPassing(store);
  if (!store.readOnly && factsLeft(store, pair).size === 0) store.write(() => startRound(store, pair));
  const built = store.read(() => {
    const left = factsLeft(store, pair);
    const findings = findingsFor(store, pair, left);
    const whole = consolidationOf(store, pair, listsOf(store, pair, inOrder(findings, left), query), RULES);
    const onCard = findings.flatMap((one) => (one.kind === 'card' ? (opened(store, one)?.line ?? []) : []));
    return fittedAs(whole, query.max_chars ?? -1, (packet) => {
      const given = new Set(idsIn(packet));
      const facts_left = left.size - [...given].filter((id) => left.has(id)).length;
      return {
        ...packet,
        findings: findings.flatMap(({ kind, fact_ids }) => {
          const here = fact_ids.filter((id) => given.has(id));
          return kind !== 'card' && here.length >= Math.min(2, fact_ids.length) ? { kind, fact_ids: here } : [];
        }),
        outdated_card_lines: onCard,
        facts_left,
        next: facts_left > 0 ? RESUME : null,
      };
    });
  });
  if (!store.readOnly) store.write(() => markReread(store, idsIn(built)));
  return built;
}
