import { endOf } from '../../../shared/dates.ts';
import type { CheckName, Flag } from '../../../shared/schemas/proposals.ts';
import { EPISODIC, type Fact, isLive, type Pair, pairOf } from '../../../shared/schemas/rows.ts';
import { DAY_MS, parseTimestamp, toTimestamp } from '../../../shared/time.ts';
import type { Neighbour, Neighbourhood } from '../../recall/similar.ts';
import { agesOf, neverUsed } from '../../store/findings/fact-ages.ts';
import { isAskedAbout } from '../../store/ledger/asks.ts';
import type { Store } from '../../store/store.ts';
import { cardLines } from '../../store/tables/cards.ts';
import { provenanceOf } from '../../store/tables/fact-notes.ts';
import { getFact, getFacts } from '../../store/tables/facts.ts';
import { asItStands, validityOf, zoneOf } from '../../store/tables/validity.ts';
import { nearestActive } from '../checks/likeness.ts';
import type { Relation } from '../checks/relations/relation.ts';
import { cardFaults } from './card-lines.ts';
import { areAtFault, areCopies, copiesOf, relationAmong, withoutEvidence } from './comparable.ts';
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

interface Related extends Pick<Relation, 'code'> {
  fact: Fact;
  check: CheckName;
}

const RELATED_KINDS = { repeats_fact: 'duplicate', outdates_fact: 'conflict' } as const;

function futureTime(store: Store, ms: number): string | undefined {
  const time = new Date(ms).toJSON() as string | null;
  return time && /^\d{4}-/.test(time) && ms > parseTimestamp(store.now()).getTime()
    ? toTimestamp(new Date(ms))
    : undefined;
}

/** Of several facts that it outdates, it is the newest whose place it takes. */
function relationToOlder(
  store: Store,
  fact: Fact,
  older: Neighbourhood,
  ages: Map<string, string>,
): Related | undefined {
  const relation = relationAmong(store, fact, older);
  if (relation?.code !== 'outdates_fact') return relation;
  const later = older.neighbours.filter((one) => (ages.get(one.fact.id) ?? '') > (ages.get(relation.fact.id) ?? ''));
  const nearer = relationToOlder(store, fact, { ...older, neighbours: later }, ages);
  return nearer?.code === 'outdates_fact' && nearer.check === 'rules' ? nearer : relation;
}

function verdictAmong(store: Store, flags: Flag[]): Related | undefined {
  const verdict = flags.find(({ check, fact_id }) => check === 'second_look' && fact_id !== undefined);
  const fact = verdict && getFact(store, verdict.fact_id ?? '');
  return fact && { fact, code: verdict.code === 'repeats_fact' ? verdict.code : 'outdates_fact', check: 'second_look' };
}

function withOthers(store: Store, finder: Finder, fact: Fact, flags: Flag[]): Examination {
  const statement = withoutEvidence(fact);
  const around = finder.around(statement);
  const neighbours = around.neighbours.filter((one) => !areCopies(store, fact, one.fact));
  const ages =
    neighbours.length > 0
      ? agesOf(store, [fact.id, ...neighbours.map((one) => one.fact.id)])
      : new Map<string, string>();
  const isOlder = (one: Neighbour): boolean => (ages.get(one.fact.id) ?? '') < (ages.get(fact.id) ?? '');
  const newer = neighbours.filter((one) => !isOlder(one));
  const relation =
    verdictAmong(store, flags) ??
    relationToOlder(store, fact, { ...around, neighbours: neighbours.filter(isOlder) }, ages);
  const [other] = relation ? copiesOf(store, finder, relation.fact).copies : [];
  const isFault = relation && other && other.id !== fact.id && areAtFault(store, fact, other, relation.code);
  return {
    suspicions: isFault
      ? [{ kind: RELATED_KINDS[relation.code], ...pairOf(fact), facts: [other, fact], check: relation.check }]
      : [],
    restsOn: other ? [other.id] : [],
    newer: newer.length > 0 ? nearestActive(store, statement, newer).map((one) => one.fact.id) : [],
  };
}

/** A line of a file such as CLAUDE.md. It is a candidate because its host has it in the prompt already. */
function isInstruction(store: Store, { id, kind }: Fact): boolean {
  return kind === 'convention' && provenanceOf(store, id)?.imported_from !== undefined;
}

export function examineFact(store: Store, finder: Finder, stored: Fact): Examination {
  const fact = asItStands(store, stored);
  const own = (kind: Fault['kind'], facts = [stored]): Fault => ({ kind, ...pairOf(fact), facts });
  const found: Examination = { suspicions: [own('secret')], restsOn: [], newer: [] };
  if (!isLive(fact.status)) return { ...found, suspicions: [own('secret'), ...cardFaults(store, finder, fact)] };

  const end = validityOf(store, fact.id).valid_until ?? lastDayOf(store, fact);
  found.due = end ? futureTime(store, endOf(zoneOf(store), end)) : undefined;
  const { copies, apart } = copiesOf(store, finder, fact);
  const [kept = fact] = copies;
  if (kept.id !== fact.id) return { ...found, restsOn: [kept.id, ...apart] };
  found.restsOn = apart;
  if (copies.length > 1) found.suspicions.push(own('duplicate', copies));
  if (fact.kind === EPISODIC) return found;

  const flags = unseenFlags(store, fact);
  const [doubt] = doubtsAmong(flags);
  if (doubt) found.suspicions.push({ ...own('unsupported'), check: doubt.check });
  if (fact.status === 'candidate' && !doubt && !isAskedAbout(store, fact.id) && !isInstruction(store, fact))
    found.suspicions.push(own('candidates'));
  if (fact.status === 'candidate') return found;

  const { suspicions, restsOn, newer } = withOthers(store, finder, fact, flags);
  return {
    ...found,
    restsOn: [...apart, ...restsOn],
    newer,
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
