import type { Change } from '../../../shared/changes/changes.ts';
import type { CheckReport, Flag } from '../../../shared/schemas/proposals.ts';
import { hasLongBacklog } from '../../recall/search/fact-corpus.ts';
import { cached } from '../../store/cached.ts';
import { rejectionStamp } from '../../store/ledger/asks.ts';
import type { Store } from '../../store/store.ts';
import { previewMerge } from '../ops/merge.ts';
import { rulesFor } from '../ops/table.ts';
import type { CheckInput } from './check.ts';
import { evidenceFor } from './excerpts.ts';
import { factsNear } from './likeness.ts';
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

const flagsAt = cached('memory changes', (store, change: Change, _rejectionStamp: string, _isPartial: boolean) =>
  runChecks(store, inputOf(store, change), 'memory'),
);

/** What the `now` checks say of a change against the store as it is. */
export function flagsOn(store: Store, change: Change): Flag[] {
  return flagsAt(store, change, rejectionStamp(store), hasLongBacklog(store));
}

/** What a person should know before deciding on a change, beside its flags. */
export function reportOnWaiting(store: Store, change: Change, flags: Flag[]): CheckReport {
  const { cited = [], statement } = inputOf(store, change);
  return {
    flags,
    evidence: evidenceFor(store, cited),
    similar: factsNear(store, statement),
    moves: change.op === 'merge_peers' ? previewMerge(store, change) : null,
    new_readers: rulesFor(change).newReaders(store, change),
  };
}

/** What still holds once a change is decided and memory has moved on. */
export function reportOnDecided(store: Store, change: Change): CheckReport {
  const input = inputOf(store, change);
  const evidence = evidenceFor(store, input.cited ?? []);
  return { flags: runChecks(store, input, 'input'), evidence, similar: [], moves: null, new_readers: [] };
}
