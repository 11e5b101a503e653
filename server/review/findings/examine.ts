import { endOf } from '../../../shared/dates.ts';
import { EPISODIC, type Fact, isLive, type Pair, pairOf } from '../../../shared/schemas/rows.ts';
import { DAY_MS, parseTimestamp, toTimestamp } from '../../../shared/time.ts';
import { agesOf, neverUsed } from '../../store/findings/fact-ages.ts';
import { isAskedAbout } from '../../store/ledger/asks.ts';
import type { Store } from '../../store/store.ts';
import { cardLines } from '../../store/tables/cards.ts';
import { getFact, getFacts } from '../../store/tables/facts.ts';
import { asItStands, validityOf, zoneOf } from '../../store/tables/validity.ts';
import type { Statement } from '../checks/check.ts';
import { nearestActive, strongestRelation } from '../checks/likeness.ts';
import { evidenceHeardBy } from '../checks/statements.ts';
import { cardFaults } from './card-lines.ts';
import { areAtFault, copiesOf } from './comparable.ts';
import { lastDayOf } from './dated.ts';
import type { Fault } from './fault.ts';
import type { Finder } from './finder.ts';
import { UNUSED_AFTER_DAYS } from './kinds.ts';
import { doubtsAmong, unseenFlags } from './unreviewed.ts';

// What may be wrong with one fact or one pair. A fault of two facts belongs to the newer, so each is found once.

export interface Examination {
  /** Not all are faults in the end: `diagnose` has the last word. */
  suspicions: Fault[];
  /** The facts that the result rests on, besides those of the faults. */
  restsOn: string[];
  /** Newer facts that may have a fault with this one. */
  newer: string[];
  /** When time alone will change the result. */
  due?: string | undefined;
}

const RELATED_KINDS = { repeats_fact: 'duplicate', outdates_fact: 'conflict' } as const;

function futureTime(store: Store, ms: number): string | undefined {
  const time = new Date(ms).toJSON() as string | null;
  return time && /^\d{4}-/.test(time) && ms > parseTimestamp(store.now()).getTime()
    ? toTimestamp(new Date(ms))
    : undefined;
}

function withOthers(store: Store, finder: Finder, fact: Fact, verdicts: ReturnType<typeof unseenFlags>): Examination {
  const statement: Statement = { ...pairOf(fact), factId: fact.id, content: fact.content, evidence: [] };
  const { neighbours, cosines } = finder.around(statement);
  const verdict = verdicts.find(({ check, fact_id }) => check === 'second_look' && fact_id !== undefined);
  if (neighbours.length === 0 && !verdict) return { suspicions: [], restsOn: [], newer: [] };

  const ages = agesOf(store, [fact.id, verdict?.fact_id ?? '', ...neighbours.map((one) => one.fact.id)]);
  const isOlder = ({ id }: Fact): boolean => (ages.get(id) ?? '') < (ages.get(fact.id) ?? '');
  const newer = nearestActive(
    store,
    statement,
    neighbours.filter((one) => !isOlder(one.fact)),
  );
  const heard = { ...statement, evidence: evidenceHeardBy(store, fact.observer_peer_id, fact.evidence_message_ids) };
  const judged = verdict && getFact(store, verdict.fact_id ?? '');
  const relation = judged
    ? ({
        fact: judged,
        code: verdict.code === 'repeats_fact' ? verdict.code : 'outdates_fact',
        check: 'second_look',
      } as const)
    : strongestRelation(store, heard, { neighbours: neighbours.filter((one) => isOlder(one.fact)), cosines });
  const [other] = relation ? copiesOf(store, finder, relation.fact) : [];
  const isFault = relation && other && other.id !== fact.id && areAtFault(store, fact, other, relation.code);
  return {
    suspicions: isFault
      ? [{ kind: RELATED_KINDS[relation.code], ...pairOf(fact), facts: [other, fact], check: relation.check }]
      : [],
    restsOn: other ? [other.id] : [],
    newer: newer.map((one) => one.fact.id),
  };
}

export function examineFact(store: Store, finder: Finder, stored: Fact): Examination {
  const fact = asItStands(store, stored);
  const own = (kind: Fault['kind'], facts = [stored]): Fault => ({ kind, ...pairOf(fact), facts });
  const found: Examination = { suspicions: [own('secret')], restsOn: [], newer: [] };
  if (!isLive(fact.status)) return { ...found, suspicions: [own('secret'), ...cardFaults(store, finder, fact)] };

  const end = validityOf(store, fact.id).valid_until ?? lastDayOf(store, fact);
  found.due = end ? futureTime(store, endOf(zoneOf(store), end)) : undefined;
  const copies = copiesOf(store, finder, fact);
  const [kept = fact] = copies;
  if (kept.id !== fact.id) return { ...found, restsOn: [kept.id] };
  if (copies.length > 1) found.suspicions.push(own('duplicate', copies));
  if (fact.kind === EPISODIC) return found;

  const flags = unseenFlags(store, fact);
  const [doubt] = doubtsAmong(flags);
  if (doubt) found.suspicions.push({ ...own('unsupported'), check: doubt.check });
  if (fact.status === 'candidate' && !doubt && !isAskedAbout(store, fact.id)) found.suspicions.push(own('candidates'));
  if (fact.status === 'candidate') return found;

  const { suspicions, ...related } = withOthers(store, finder, fact, flags);
  return {
    ...found,
    ...related,
    suspicions: [...found.suspicions, own('dated'), ...cardFaults(store, finder, fact), ...suspicions],
  };
}

/** The first few of a pair's facts that are old enough to count as unused. */
export function unusedFacts(store: Store, pair: Pair, limit: number): Fact[] {
  const before = store.daysAgo(UNUSED_AFTER_DAYS);
  const ids = neverUsed(store, pair, limit).flatMap(({ id, created_at }) => (created_at <= before ? id : []));
  return getFacts(store, ids).sort((a, b) => (a.created_at < b.created_at ? -1 : 1));
}

export function examinePair(store: Store, pair: Pair): Examination {
  const [oldest] = neverUsed(store, pair, 1);
  return {
    suspicions: [
      ...cardLines(store, pair).map((line): Fault => ({ kind: 'secret', ...pair, facts: [], line })),
      { kind: 'unused', ...pair, facts: unusedFacts(store, pair, 1) },
    ],
    restsOn: [],
    newer: [],
    due: oldest && futureTime(store, parseTimestamp(String(oldest.created_at)).getTime() + UNUSED_AFTER_DAYS * DAY_MS),
  };
}
