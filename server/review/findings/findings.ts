import { pairOf } from '../../../shared/schemas/rows.ts';
import { redactEvenDisguised } from '../../../shared/text/secrets.ts';
import { isDismissed, type StoredFinding } from '../../store/findings/findings.ts';
import type { Examinee } from '../../store/findings/scan-queue.ts';
import { digest } from '../../store/ids.ts';
import type { Store } from '../../store/store.ts';
import { cardLines } from '../../store/tables/cards.ts';
import { getFacts } from '../../store/tables/facts.ts';
import { usesOf } from '../../store/tables/uses.ts';
import { asItStands, validityOf } from '../../store/tables/validity.ts';
import { rejectionOverruledBy } from '../checks/rejected.ts';
import { unusedFacts } from './examine.ts';
import type { Diagnosis, Fault } from './fault.ts';
import { diagnose } from './kinds.ts';

// From a fault to its row, which holds no text, and back.

export type OpenFinding = Fault & Diagnosis & { stored: StoredFinding };

const MOST_UNUSED_LISTED = 1_000;

/** A digest of a password could be guessed at, so it is left out. */
function lineKey(line: string): string {
  const redacted = redactEvenDisguised(line);
  return digest(redacted, String(redacted === line));
}

/** It changes with any of its facts, so a dismissal lapses then, and a fix cannot be applied to what nobody saw. */
function idOf(store: Store, fault: Fault): string {
  const { kind, facts, line, subject_peer_id, observer_peer_id } = fault;
  const states = facts.map(({ id, content, status }) => {
    const { valid_from, valid_until } = validityOf(store, id);
    return JSON.stringify([id, content, status, valid_from, valid_until]);
  });
  const about = line === undefined ? (kind === 'unused' ? [] : states) : [lineKey(line)];
  return `finding_${digest(kind, subject_peer_id, observer_peer_id, ...about)}`;
}

/** Turning its fix down in Review is a dismissal too. */
function wasRejected(store: Store, { facts }: Fault, { fixes: [suggested] }: Diagnosis): boolean {
  return (suggested?.changes ?? []).some((change) => {
    const decidedAt = rejectionOverruledBy(store, change)?.decided_at;
    return decidedAt && facts.every(({ updated_at }) => updated_at <= decidedAt);
  });
}

/** A sure fault before a likely one, and then one that reaches prompts before one that never has. */
function urgencyOf(store: Store, { kind, facts, check }: Fault): number {
  const isSure =
    check !== 'meaning' && !(kind === 'card' && facts.every((fact) => asItStands(store, fact).status === 'active'));
  const isTold = facts.some(({ id }) => usesOf(store, id).use_count > 0 || validityOf(store, id).pinned);
  return 2 * Number(isSure) + Number(isTold);
}

/** The row for a suspicion, unless it is no fault or the person has heard of it. */
export function findingOf(store: Store, examinee: Examinee, fault: Fault): StoredFinding | null {
  const diagnosis = diagnose(store, fault);
  if (!diagnosis) return null;
  const id = idOf(store, fault);
  if (isDismissed(store, id) || wasRejected(store, fault, diagnosis)) return null;
  const { kind, facts, line, check = 'rules' } = fault;
  return {
    ...examinee,
    id,
    kind,
    urgency: urgencyOf(store, fault),
    learned_at: String(facts.at(-1)?.created_at ?? ''),
    safe: diagnosis.isSafe ?? false,
    fact_ids: kind === 'unused' ? [] : facts.map((fact) => fact.id),
    line: line === undefined ? null : lineKey(line),
    check,
  };
}

/** `null` if the store has moved on since the row was written. The scan then replaces it. */
export function opened(store: Store, stored: StoredFinding): OpenFinding | null {
  const { id, kind, fact_ids, check } = stored;
  const pair = pairOf(stored);
  const byId = new Map(getFacts(store, fact_ids).map((fact) => [fact.id, fact]));
  const facts =
    kind === 'unused' ? unusedFacts(store, pair, MOST_UNUSED_LISTED) : fact_ids.flatMap((one) => byId.get(one) ?? []);
  const line = stored.line === null ? undefined : cardLines(store, pair).find((one) => lineKey(one) === stored.line);
  const fault = { kind, ...pair, facts, line, check };
  const isCurrent = byId.size === fact_ids.length && idOf(store, fault) === id && !isDismissed(store, id);
  const diagnosis = isCurrent ? diagnose(store, fault) : null;
  return diagnosis && { ...fault, ...diagnosis, stored };
}
