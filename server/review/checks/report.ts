import type { Change } from '../../../shared/changes/changes.ts';
import type { CheckReport, Flag } from '../../../shared/schemas/proposals.ts';
import { meaningStamp } from '../../recall/meaning/statements.ts';
import { hasLongBacklog } from '../../recall/search/fact-corpus.ts';
import { cached } from '../../store/cached.ts';
import { rejectionStamp } from '../../store/ledger/asks.ts';
import { lastSweep } from '../../store/ledger/check-results.ts';
import { lastFactCheck } from '../../store/ledger/fact-checks.ts';
import type { Store } from '../../store/store.ts';
import { getFact } from '../../store/tables/facts.ts';
import { asItStands, heldNow, type Moment, zoneOf } from '../../store/tables/validity.ts';
import { previewMerge } from '../ops/merge.ts';
import { rulesFor } from '../ops/table.ts';
import type { CheckInput } from './check.ts';
import { checksRunOn } from './coverage.ts';
import { evidenceFor } from './excerpts.ts';
import { nearestActiveFacts } from './likeness.ts';
import { whyUnread } from './support/support.ts';
import { CHECKS } from './table.ts';

/** Gravest first. */
export const FLAG_CODES = CHECKS.flatMap(({ codes }) => codes);

/** 1 for the mildest kind of flag, and more for each graver one. */
export function gravityOf({ code }: Flag): number {
  return FLAG_CODES.length - FLAG_CODES.indexOf(code);
}

export function gravestFirst(flags: Flag[]): Flag[] {
  return flags.toSorted((a, b) => gravityOf(b) - gravityOf(a));
}

export function inputOf(store: Store, change: Change): CheckInput {
  return { ...rulesFor(change).checkInput(store, change), change };
}

/** The flags of the `now` checks that read no more than `most`. */
export function runChecks(store: Store, input: CheckInput, most: 'input' | 'memory'): Flag[] {
  return CHECKS.flatMap((check) =>
    check.when === 'now' && (check.reads === 'input' || most === 'memory') ? check.run(store, input) : [],
  );
}

const basisAt = cached('any write', (store, held: Moment): string =>
  JSON.stringify([
    hasLongBacklog(store),
    rejectionStamp(store),
    lastSweep(store),
    lastFactCheck(store),
    meaningStamp(store),
    zoneOf(store),
    held,
  ]),
);

/** Moves with whatever the `now` checks read besides memory. A fact may end with no write, so that includes the clock. */
export function basisOfChecks(store: Store): string {
  return basisAt(store, heldNow(store));
}

const flagsAt = cached('memory changes', (store, change: Change, _basis: string) =>
  runChecks(store, inputOf(store, change), 'memory'),
);

/** What the `now` checks say of a change against the store as it is. */
export function flagsOn(store: Store, change: Change): Flag[] {
  return flagsAt(store, change, basisOfChecks(store));
}

function factsNamedBy(store: Store, flags: readonly Flag[]): CheckReport['flagged_facts'] {
  return [...new Set(flags.flatMap(({ fact_id }) => fact_id ?? []))]
    .flatMap((id) => getFact(store, id) ?? [])
    .map((fact) => asItStands(store, fact))
    .map(({ id, content, status, created_at }) => ({ id, content, status, created_at }));
}

/** What a person should know before deciding on a change, beside its flags. */
export function reportOnWaiting(store: Store, change: Change, flags: Flag[]): CheckReport {
  const { cited = [], statement } = inputOf(store, change);
  return {
    flags,
    evidence: evidenceFor(store, cited),
    similar: statement ? nearestActiveFacts(store, statement) : [],
    flagged_facts: factsNamedBy(store, flags),
    checked: checksRunOn(store, statement),
    checked_note: statement ? whyUnread(statement) : null,
    moves: change.op === 'merge_peers' ? previewMerge(store, change) : null,
    new_readers: rulesFor(change).newReaders(store, change),
  };
}

/** What still holds once a change is decided and memory has moved on. */
export function reportOnDecided(store: Store, change: Change, proposedAt: string): CheckReport {
  const input = { ...inputOf(store, change), proposedAt };
  const evidence = evidenceFor(store, input.cited ?? []);
  return {
    flags: runChecks(store, input, 'input'),
    evidence,
    similar: [],
    flagged_facts: [],
    checked: ['rules'],
    checked_note: null,
    moves: null,
    new_readers: [],
  };
}
